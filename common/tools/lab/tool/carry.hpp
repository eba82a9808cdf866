#pragma once

#include <ostream>

#include "lab/core/workspace.hpp"
#include "lab/tool/course.hpp"

namespace eddy::lab {

/// `kit`, which is for `course`'s lab `number`, with the learner's work from a workspace of another
/// edition in it. A function is carried, whichever file it is now in, if its contract is the same
/// and it still compiles. `report` hears what became of each.
Files carryAcrossEditions(const Workspace& from, const Course& course, int number, Files kit,
                          std::ostream& report);

}  // namespace eddy::lab
