#pragma once

#include "lab/core/manifest.hpp"
#include "lab/tool/archive.hpp"

namespace eddy::lab {

/// The one of `files` that has the same last name as `path`, or "" if none has.
std::string namesake(const std::set<std::string>& files, const fs::path& path);

/// The `wanted` files of a hand-in that are work on lab `number`, with the records beside them.
///
/// A hand-in may hold other labs' workspaces, or the course. Those have the reference in files of
/// the same names, so nothing in them counts. A folder with no such files may hold an archive that
/// has them. Throws LabError if the submission is refused.
Found findWork(int number, const Wanted& wanted, const fs::path& submission);

/// The lab's task files, or the project's sources, named by their paths in a workspace.
/// Throws LabError if the submission is refused.
Files readSubmission(const Lab& lab, const fs::path& submission);

}  // namespace eddy::lab
