#pragma once

#include <ostream>

#include "lab/tool/lab_editions.hpp"

namespace eddy::lab {

/// For a similarity checker: writes each student's task files, as they are, to a folder of that
/// name under `out`. `_base` there has the starter, and `_reference` the course's answers.
void exportClass(const LabEditions& editions, const fs::path& handIns, const fs::path& out,
                 std::ostream& progress);

}  // namespace eddy::lab
