#pragma once

#include "lab/core/workspace.hpp"

namespace eddy::lab {

/// A line for each task that differs between `workspace` and `lab`, whose starter is `kit`.
std::vector<std::string> shapeChanges(const Workspace& workspace, const Lab& lab, const Files& kit);

}  // namespace eddy::lab
