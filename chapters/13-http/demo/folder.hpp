#pragma once

#include <ctime>
#include <optional>
#include <string>

#include <eddy/file_region.hpp>

namespace eddy::ch13 {

/// A folder from which no path leads out, by `..` or by a symbolic link. Any thread.
class Folder {
public:
    /// Throws std::system_error, naming it.
    explicit Folder(const std::string& path);

    struct Entry {
        std::optional<FileRegion> file;  // nothing for a folder
        std::time_t modified;
    };

    /// Opens a regular file or a folder. Throws std::system_error for anything else.
    Entry open(const std::string& path) const;

private:
    detail::FileDescriptor descriptor_;
};

}  // namespace eddy::ch13
