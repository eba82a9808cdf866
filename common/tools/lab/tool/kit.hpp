#pragma once

#include "lab/tool/course.hpp"

namespace eddy::lab {

/// Every file of a workspace for `lab`, with the reference in its tasks. `moreTests` are compiled
/// with the lab's own.
Files solvedKit(const Course& course, const Lab& lab, const Files& moreTests = {});

}  // namespace eddy::lab
