#include "lab/tool/pages.hpp"

#include <regex>

namespace eddy::lab {
namespace {

/// Code has brackets too, as in `[this](int fd)`. A link's target has no space, and has a dot or a
/// slash.
bool isDeadLink(std::string_view target, const fs::path& page, const Files& kit) {
    const std::string_view file = target.substr(0, target.find('#'));
    if (file.find_first_of(" :") != std::string_view::npos ||
        file.find_first_of("./") == std::string_view::npos) {
        return false;
    }
    const fs::path path = (page.parent_path() / file).lexically_normal();
    const std::string folder = path / "";
    const auto inside = kit.lower_bound(folder);
    return !kit.contains(path) && (inside == kit.end() || !inside->first.starts_with(folder));
}

std::string withoutDeadLinks(std::string text, const fs::path& page, const Files& kit) {
    for (std::size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
        const std::size_t open = text.rfind('[', at);
        const std::size_t close = text.find(')', at);
        if (open != std::string::npos && close != std::string::npos &&
            isDeadLink(text.substr(at + 2, close - at - 2), page, kit)) {
            text.erase(at, close + 1 - at).erase(open, 1);
            at = open;
        }
    }
    return text;
}

}  // namespace

void fitPagesToWorkspace(int number, Files& kit) {
    const std::regex own{"(make (?:run|serve|trace)) CH=" + std::to_string(number) + R"(\b)"};
    for (auto& [path, text] : kit) {
        if (path.ends_with(".md")) {
            text = std::regex_replace(withoutDeadLinks(text, path, kit), own, "$1");
        }
    }
}

}  // namespace eddy::lab
