#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace eddy::support {

/// These two throw std::system_error, naming the file.
std::string readFile(const std::filesystem::path& path);

/// Makes the folders on the way, and replaces the file in one step.
void writeFile(const std::filesystem::path& path, std::string_view bytes);

/// The lines of `text`, without their LF or CRLF.
std::vector<std::string> splitLines(std::string_view text);

std::string_view trimmed(std::string_view text);

/// A new, private folder that goes with this object.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const noexcept { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace eddy::support
