#include "recording.hpp"

#include <filesystem>
#include <fstream>

#include "transport_under_test.hpp"

namespace eddy::testing {
namespace {

std::filesystem::path folder(const char* owner, const char* name) {
    return std::filesystem::path{EDDY_SOURCE_DIR} / "tests" / owner / name;
}

Lines linesOf(const std::filesystem::path& path) {
    std::ifstream file{path};
    Lines lines;
    for (std::string line; std::getline(file, line);) {
        if (!line.starts_with('#')) {
            lines.push_back(line);
        }
    }
    if (lines.empty()) {
        throw std::runtime_error{"there are no events in " + path.string()};
    }
    return lines;
}

Lines sideWithout(char mark, const Lines& difference) {
    Lines side;
    for (const std::string& line : difference) {
        if (!line.starts_with(mark)) {
            side.push_back(line.substr(1));
        }
    }
    return side;
}

}  // namespace

Lines recording(const std::string& name) {
    return linesOf(folder("conformance", "traces") / (name + ".txt"));
}

Lines expectation(const std::string& name) {
    std::filesystem::path path = folder(kTestedFolder, "differences") / (name + ".diff");
    if (!exists(path)) {
        path = folder("conformance", "differences") / (name + ".diff");
    }
    if (!exists(path)) {
        return recording(name);
    }
    const Lines difference = linesOf(path);
    if (sideWithout('+', difference) != recording(name)) {
        throw std::runtime_error{path.string() + " does not start from Netty's recording"};
    }
    return sideWithout('-', difference);
}

}  // namespace eddy::testing
