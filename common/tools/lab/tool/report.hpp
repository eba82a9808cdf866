#pragma once

#include "lab/tool/grader.hpp"

namespace eddy::lab {

/// What the student reads.
std::string textReport(const Lab& lab, const Grade& grade);

/// Gradescope's results.json. A task that has not been graded yet scores 0, and says so.
std::string jsonReport(const Lab& lab, const Grade& grade);

std::string csvHeader(const Lab& lab);

/// A student's row, from their `jsonReport`. Throws LabError if that was for other tasks.
std::string csvRow(const Lab& lab, const std::string& student, const fs::path& report);

}  // namespace eddy::lab
