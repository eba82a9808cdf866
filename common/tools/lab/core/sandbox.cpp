#include "lab/core/sandbox.hpp"

#include <sstream>

#include "process/process.hpp"

namespace eddy::lab {
namespace {

/// The compiler's own folder, which need not be the system's. A binary may need its libraries.
fs::path toolchainFolder() {
    const fs::path compiler = support::environmentValue("CXX", "g++");
    std::istringstream places{compiler.has_parent_path() ? "." : support::environmentValue("PATH")};
    for (std::string place; std::getline(places, place, ':');) {
        std::error_code error;
        if (const fs::path found = canonical(place / compiler, error); !error) {
            const fs::path prefix = found.parent_path().parent_path();
            const bool isInstallation = exists(prefix / "lib/gcc") || exists(prefix / "lib/clang");
            return isInstallation ? prefix : found;
        }
    }
    return "/usr";
}

}  // namespace

std::vector<std::string> sandboxWords(const fs::path& folder,
                                      const std::vector<fs::path>& readable) {
    std::vector<std::string> words{support::environmentValue("BWRAP", "bwrap"), "--unshare-all",
                                   "--die-with-parent"};
    words.insert(words.end(), {"--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"});
    std::vector<fs::path> shown{"/usr", "/bin", "/lib",           "/lib64",
                                "/etc", "/sys", toolchainFolder()};
    shown.insert(shown.end(), readable.begin(), readable.end());
    for (const fs::path& path : shown) {
        words.insert(words.end(), {"--ro-bind-try", path, path});
    }
    words.insert(words.end(), {"--bind", folder, folder, "--chdir", folder});
    return words;
}

}  // namespace eddy::lab
