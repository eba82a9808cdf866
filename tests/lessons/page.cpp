#include "page.hpp"

#include <algorithm>
#include <set>

#include <eddy/io_uring.hpp>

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
            notRun |= line.starts_with("<!-- not run:") ||
                      (line == "<!-- needs io_uring -->" && !IoUring::isAvailable());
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

Lines linkTargets(const Page& page) {
    Lines targets;
    for (const std::string& line : page.prose) {
        for (std::size_t at = line.find("]("); at != std::string::npos; at = line.find("](", at)) {
            at += 2;
            targets.push_back(line.substr(at, line.find_first_of("#)", at) - at));
        }
    }
    return targets;
}

Lines bareCode(const Lines& lines) {
    Lines bare;
    for (const std::string& line : lines) {
        const std::string_view code = trimmed(line);
        if (!code.empty() && !code.starts_with("// lab:")) {
            bare.emplace_back(code);
        }
    }
    return bare;
}

fs::path quotedFile(const Block& block) {
    return kSourceRoot / block.lines.at(0).substr(std::string_view{"// "}.size());
}

Lines quotedCode(const Block& block) {
    return bareCode({block.lines.begin() + 1, block.lines.end()});
}

std::vector<Lesson> allLessons() {
    const std::vector<Page> pages = allPages();
    std::vector<Lesson> lessons;
    for (const Page& page : pages) {
        const fs::path folder = page.path.parent_path();
        if (folder.parent_path() == kSourceRoot / "chapters" && page.path.stem() == "README") {
            Lesson& lesson = lessons.emplace_back(Lesson{folder, page});
            std::ranges::copy_if(pages, std::back_inserter(lesson.parts), [&](const Page& other) {
                return other.path.parent_path() == folder && other.path != page.path;
            });
        }
    }
    return lessons;
}

std::vector<std::size_t> placesOf(const Lines& excerpt, const Lines& whole, std::string_view gap) {
    std::vector<std::size_t> places;
    auto from = whole.begin();
    for (auto first = excerpt.begin(); first != excerpt.end();) {
        const auto last = std::find(first, excerpt.end(), gap);
        // Look for ever more of this run of lines, so as to stop at the one that spoils it.
        auto end = first;
        for (; end != last; ++end) {
            const auto found = std::search(from, whole.end(), first, end + 1);
            if (found == whole.end()) {
                break;
            }
            from = found;
        }
        for (; first != end; ++first, ++from) {
            places.push_back(static_cast<std::size_t>(from - whole.begin()));
        }
        if (end != last || last == excerpt.end()) {
            break;
        }
        ++first;
    }
    return places;
}

std::optional<std::string> firstMismatch(const Lines& excerpt, const Lines& whole,
                                         std::string_view gap) {
    Lines lines = excerpt;
    std::erase(lines, gap);
    const std::size_t matched = placesOf(excerpt, whole, gap).size();
    return matched == lines.size() ? std::nullopt : std::optional{lines[matched]};
}

}  // namespace eddy::testing
