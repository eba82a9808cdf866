#include "page.hpp"

#include <algorithm>
#include <set>

#include "process/files.hpp"

namespace eddy::testing {
namespace {

namespace fs = std::filesystem;

Page parsePage(const fs::path& path) {
    Page page{path};
    bool inBlock = false;
    bool notRun = false;
    std::size_t number = 0;
    for (const std::string& line : splitLines(readFile(path))) {
        ++number;
        if (trimmed(line).starts_with("```")) {
            inBlock = !inBlock;
            if (inBlock) {
                page.blocks.push_back(
                    {.place = relative(path, kSourceRoot).string() + ":" + std::to_string(number),
                     .language = std::string{trimmed(line).substr(3)},
                     .notRun = std::exchange(notRun, false)});
            }
        } else {
            (inBlock ? page.blocks.back().lines : page.prose).push_back(line);
            notRun |= line.starts_with("<!-- not run:");
        }
    }
    return page;
}

}  // namespace

std::vector<Page> allPages() {
    std::set<fs::path> paths{kSourceRoot / "README.md", kSourceRoot / "common/README.md"};
    for (const char* folder : {"chapters", "docs"}) {
        for (const auto& file : fs::recursive_directory_iterator{kSourceRoot / folder}) {
            if (file.path().extension() == ".md") {
                paths.insert(file);
            }
        }
    }
    std::vector<Page> pages;
    std::ranges::transform(paths, std::back_inserter(pages), parsePage);
    return pages;
}

std::optional<std::string> firstMismatch(const Lines& excerpt, const Lines& whole,
                                         std::string_view gap) {
    auto from = whole.begin();
    for (auto first = excerpt.begin(); first != excerpt.end();) {
        const auto last = std::find(first, excerpt.end(), gap);
        // Look for ever more of this run of lines, so as to name the one that spoils it.
        for (auto end = first; end != last; ++end) {
            from = std::search(from, whole.end(), first, end + 1);
            if (from == whole.end()) {
                return *end;
            }
        }
        from += last - first;
        first = last == excerpt.end() ? last : last + 1;
    }
    return std::nullopt;
}

}  // namespace eddy::testing
