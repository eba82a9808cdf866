#pragma once

#include "lab/tool/course.hpp"

namespace eddy::lab {

/// Writes the zip that Gradescope builds an autograder from.
void writeAutograder(const Course& course, int number, const fs::path& zip);

}  // namespace eddy::lab
