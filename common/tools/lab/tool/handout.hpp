#pragma once

#include "lab/core/manifest.hpp"

namespace eddy::lab {

/// A workspace's README, in Markdown.
std::string handout(const Lab& lab, bool hasLesson);

/// The tasks, the extension and the oral questions, for an instructor.
std::string overview(const Lab& lab);

}  // namespace eddy::lab
