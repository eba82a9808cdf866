#pragma once

#include "lab/tool/grader.hpp"

namespace eddy::lab {

/// What the student reads.
std::string textReport(const Lab& lab, const Grade& grade);

/// Gradescope's results.json. A task that has not been graded yet scores 0, and says so.
std::string jsonReport(const Lab& lab, const Grade& grade);

}  // namespace eddy::lab
