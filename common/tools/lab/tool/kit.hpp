#pragma once

#include "lab/tool/course.hpp"

namespace eddy::lab {

/// Whether a workspace for `lab` gets this file of its chapter.
bool belongsFromOwnChapter(const Lab& lab, const std::string& path, const std::string& text);

/// Every file of a workspace for `lab`, with the reference in its tasks. `moreTests` are compiled
/// with the lab's own.
Files solvedKit(const Course& course, const Lab& lab, const Files& moreTests = {});

}  // namespace eddy::lab
