// Every lesson has the shape that docs/writing-lessons.md describes.

#include <set>

#include "page.hpp"
#include "process/files.hpp"

namespace eddy::testing {
namespace {

Lines linesStarting(const Page& page, std::string_view start) {
    Lines lines = page.prose;
    std::erase_if(lines, [start](const std::string& line) { return !line.starts_with(start); });
    return lines;
}

bool linksTo(const Page& page, const std::filesystem::path& file) {
    return std::ranges::any_of(linkTargets(page), [&](const std::string& target) {
        return (page.path.parent_path() / target).lexically_normal() == file;
    });
}

TEST_CASE("a first page has the five sections, and links to each part") {
    const Lines sections{"## The problem", "## The idea", "## Run it", "## In Netty",
                         "## The code"};
    for (const Lesson& lesson : allLessons()) {
        INFO(lesson.folder.string());
        CHECK(linesStarting(lesson.firstPage, "## ") == sections);
        CHECK_FALSE(lesson.parts.empty());
        for (const Page& part : lesson.parts) {
            CHECK_MESSAGE(linksTo(lesson.firstPage, part.path), part.path.string());
        }
    }
}

TEST_CASE("a part ends with questions, and leads on to the next page") {
    const std::vector<Lesson> lessons = allLessons();
    for (std::size_t chapter = 0; chapter < lessons.size(); ++chapter) {
        const std::vector<Page>& parts = lessons[chapter].parts;
        for (std::size_t index = 0; index < parts.size(); ++index) {
            const Page& part = parts[index];
            INFO(part.path.string());
            const Lines sections = linesStarting(part, "## ");
            CHECK((!sections.empty() && sections.back() == "## Check yourself"));
            CHECK(linesStarting(part, "<details").size() >= 2);
            if (index + 1 < parts.size()) {
                CHECK(linksTo(part, parts[index + 1].path));
            } else if (chapter + 1 < lessons.size()) {
                CHECK(linksTo(part, lessons[chapter + 1].firstPage.path));
            }
        }
    }
}

TEST_CASE("a listing is short") {
    constexpr std::size_t kMostLines = 22;
    for (const Page& page : allPages()) {
        for (const Block& block : page.blocks) {
            if (block.language == "cpp" && block.place.starts_with("chapters/")) {
                CHECK_MESSAGE(quotedCode(block).size() <= kMostLines, block.place);
            }
        }
    }
}

TEST_CASE("the answer to a prediction is folded") {
    for (const Page& page : allPages()) {
        bool asked = false;
        for (const std::string& line : page.prose) {
            INFO(page.path.string(), ": ", line);
            CHECK_FALSE((asked && (line.starts_with("#") || line.starts_with("**Predict"))));
            asked = line.starts_with("**Predict") || (asked && !line.starts_with("<details"));
        }
    }
}

TEST_CASE("a lesson shows at least two figures, each with a title and the common style") {
    const std::string style = readFile(kSourceRoot / "docs/book/figure.css");
    for (const Lesson& lesson : allLessons()) {
        INFO(lesson.folder.string());
        const std::filesystem::path folder = lesson.folder / "figures";
        std::set<std::filesystem::path> figures;
        if (exists(folder)) {
            figures.insert(std::filesystem::directory_iterator{folder}, {});
        }
        CHECK(figures.size() >= 2);
        for (const std::filesystem::path& figure : figures) {
            INFO(figure.string());
            const auto showsIt = [&figure](const Page& page) { return linksTo(page, figure); };
            CHECK((showsIt(lesson.firstPage) || std::ranges::any_of(lesson.parts, showsIt)));
            const std::string svg = readFile(figure);
            CHECK(contains(svg, "<title>"));
            CHECK(contains(svg, "<style>\n" + style + "</style>"));
        }
    }
}

}  // namespace
}  // namespace eddy::testing
