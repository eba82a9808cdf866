#pragma once

#include "lab/core/manifest.hpp"

namespace eddy::lab {

/// Contents by path in a hand-in. A zip can hold one path twice.
using Found = std::multimap<std::string, std::string>;

/// The one of `files` that has the same last name as `path`, or "" if none has.
std::string namesake(const std::set<std::string>& files, const fs::path& path);

/// Every file of a folder or a zip that is named like one of `wanted`, normalized.
/// Throws LabError if the submission is refused.
Found findFiles(const std::set<std::string>& wanted, const fs::path& submission);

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
