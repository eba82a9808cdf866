#pragma once

#include <functional>

#include "lab/core/text.hpp"

namespace eddy::lab {

inline constexpr std::size_t kLargestArchive = std::size_t{64} << 20U;  // unpacked, less clutter
inline constexpr std::size_t kMostEntries = 20'000;
inline constexpr std::size_t kLargestSource = std::size_t{256} << 10U;

/// Whether `path` is something that tools leave among sources, such as `build` or `.git`, or in
/// one.
bool isClutter(const fs::path& path);

/// Whether an archive's entry would be unpacked outside its folder.
bool leadsOutside(const std::string& path);

/// Unpacks a whole class's zip, of up to 4 GiB. Throws LabError as `readZip` does.
void unpackZip(const fs::path& zip, const fs::path& folder);

/// The entries whose paths are `wanted`, read into memory. Nothing is unpacked to disk. Throws
/// LabError if the zip is damaged, passes a limit, or names a path outside itself.
std::multimap<std::string, std::string> readZip(const fs::path& zip,
                                                const std::function<bool(const fs::path&)>& wanted);

/// A file that starts with "#!" is marked as executable.
void writeZip(const fs::path& zip, const Files& files);

}  // namespace eddy::lab
