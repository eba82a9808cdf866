#pragma once

#include "lab/tool/lab_editions.hpp"

namespace eddy::lab {

/// A class's grades, from the file of each student's `jsonReport`. A class of several editions has
/// a column for every task of each, and a last one for the edition.
/// Throws LabError if a report was for other tasks.
std::string classCsv(const LabEditions& editions, const std::map<std::string, fs::path>& reports);

}  // namespace eddy::lab
