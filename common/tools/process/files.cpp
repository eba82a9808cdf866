#include "process/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include <eddy/errors.hpp>

namespace eddy::support {

namespace fs = std::filesystem;

std::string readFile(const fs::path& path) {
    const std::ifstream file{path, std::ios::binary};
    if (!file) {
        detail::throwErrno("cannot read", path.string());
    }
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return std::move(bytes).str();
}

void writeFile(const fs::path& path, std::string_view bytes) {
    fs::create_directories(fs::absolute(path).parent_path());
    const fs::path draft = path.string() + ".part";
    std::ofstream file{draft, std::ios::binary};
    if (!(file << bytes).flush()) {
        detail::throwErrno("cannot write", path.string());
    }
    fs::rename(draft, path);
}

std::vector<std::string> splitLines(std::string_view text) {
    std::istringstream stream{std::string{text}};
    std::vector<std::string> lines;
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0)));
    }
    return lines;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view kSpace = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
    return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

TemporaryFolder::TemporaryFolder() {
    std::string name = fs::temp_directory_path() / "eddy-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) {
        detail::throwErrno("mkdtemp", name);
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace eddy::support
