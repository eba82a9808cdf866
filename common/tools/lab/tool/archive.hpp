#pragma once

// What a hand-in is packed in: a folder, a zip or a tar file.

#include <set>

#include "lab/tool/zip.hpp"

namespace eddy::lab {

/// Contents by path in a hand-in. An archive can hold one path twice.
using Found = std::multimap<std::string, std::string>;
using Wanted = std::function<bool(const fs::path&)>;

/// Such as ".zip" or ".tar.gz", or "" if `path` is not named like an archive.
std::string archiveSuffix(const fs::path& path);

struct Contents {
    Found files;
    /// In a folder, the archives that lie in it.
    std::set<fs::path> archives;
};

/// The `wanted` files, normalized. Links and clutter are passed over.
/// Throws LabError if `place` is damaged, passes a limit, or names a path outside itself.
Contents readContents(const fs::path& place, const Wanted& wanted);

}  // namespace eddy::lab
