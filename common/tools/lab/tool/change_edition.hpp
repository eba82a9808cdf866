#pragma once

#include <ostream>

#include "lab/core/workspace.hpp"
#include "lab/tool/course.hpp"

namespace eddy::lab {

/// Writes `starter`, with what can be carried of the learner's work, over a workspace of another
/// edition. Every file of theirs that it replaces or removes is first copied under `kKeptFolder`.
void changeEdition(const Course& course, const Workspace& workspace, const Files& starter,
                   std::ostream& report);

}  // namespace eddy::lab
