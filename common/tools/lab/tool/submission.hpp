#pragma once

#include "lab/core/manifest.hpp"

namespace eddy::lab {

/// The lab's task files in a folder or a zip, wherever they lie in it, normalized and named by
/// their paths in a workspace. A folder with none may hold a zip that has them.
/// Throws LabError if the submission is refused.
Files readSubmission(const Lab& lab, const fs::path& submission);

/// The hand-ins in a class's folder, by student: each is a folder or a file with the student's
/// name.
std::multimap<std::string, fs::path> listHandIns(const fs::path& folder);

/// The lines of `submitted` that `starter` does not have, for a similarity checker.
std::string ownLines(const std::string& submitted, const std::string& starter);

}  // namespace eddy::lab
