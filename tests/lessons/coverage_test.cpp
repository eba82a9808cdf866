// Every file of a layer is taught or given, and the lessons show most of its logic.

#include <iostream>
#include <map>
#include <regex>
#include <set>

#include "page.hpp"
#include "process/files.hpp"

namespace eddy::testing {
namespace {

/// The folder that has a chapter's subject. A chapter with no layer has it all in its demo.
std::filesystem::path subjectOf(const Lesson& lesson) {
    return lesson.folder / (exists(lesson.folder / "src") ? "src" : "demo");
}

std::set<std::filesystem::path> sourcesIn(const std::filesystem::path& folder) {
    std::set<std::filesystem::path> sources;
    if (exists(folder)) {
        for (const auto& file : std::filesystem::recursive_directory_iterator{folder}) {
            if (file.is_regular_file()) {
                sources.insert(file);
            }
        }
    }
    return sources;
}

bool isLogic(const std::string& bareLine) {
    static const std::regex frame{R"((//|#|namespace |using |\}  // namespace).*|[{}();]+)"};
    return !std::regex_match(bareLine, frame);
}

/// For each file that the lesson quotes, which of its bare lines.
std::map<std::filesystem::path, std::set<std::size_t>> linesShownBy(const Lesson& lesson) {
    std::vector<Block> blocks = lesson.firstPage.blocks;
    for (const Page& part : lesson.parts) {
        blocks.insert(blocks.end(), part.blocks.begin(), part.blocks.end());
    }
    std::map<std::filesystem::path, std::set<std::size_t>> shown;
    for (const Block& block : blocks) {
        if (block.language == "cpp") {
            const Lines source = bareCode(splitLines(readFile(quotedFile(block))));
            const std::vector<std::size_t> places = placesOf(quotedCode(block), source, "// ...");
            shown[quotedFile(block)].insert(places.begin(), places.end());
        }
    }
    return shown;
}

TEST_CASE("comments, includes and lone brackets are not logic") {
    for (const char* line : {"// why", "#include <set>", "}", "});", "}  // namespace eddy"}) {
        CHECK_FALSE(isLogic(line));
    }
    for (const char* line : {"} else {", "return;", "flush();  // why"}) {
        CHECK(isLogic(line));
    }
}

TEST_CASE("a lesson shows 70 % of its layer's logic, or from chapter 08 on 50 %") {
    for (const Lesson& lesson : allLessons()) {
        auto shown = linesShownBy(lesson);
        std::size_t all = 0;
        std::size_t taught = 0;
        Lines untaught;
        for (const std::filesystem::path& file : sourcesIn(subjectOf(lesson))) {
            if (file.extension() != ".cpp" || file.filename() == "main.cpp") {
                continue;
            }
            const Lines code = bareCode(splitLines(readFile(file)));
            const auto inFile = static_cast<std::size_t>(std::ranges::count_if(code, isLogic));
            const auto quoted = static_cast<std::size_t>(std::ranges::count_if(
                shown[file], [&code](std::size_t place) { return isLogic(code[place]); }));
            all += inFile;
            taught += quoted;
            untaught.push_back(file.filename().string() + ": " + std::to_string(inFile - quoted));
        }
        const std::string name = lesson.folder.filename();
        REQUIRE(all > 0);
        std::cout << name << " shows " << taught << " of " << all << " lines of logic, "
                  << 100 * taught / all << " %\n";
        INFO(name, " leaves out ", untaught);
        CHECK(100 * taught / all >= (name < "08" ? 70 : 50));
    }
}

TEST_CASE("a lesson's map links to every file of its layer") {
    for (const Lesson& lesson : allLessons()) {
        std::set<std::filesystem::path> unnamed = sourcesIn(subjectOf(lesson));
        unnamed.merge(sourcesIn(lesson.folder / "include"));
        for (const std::string& target : linkTargets(lesson.firstPage)) {
            unnamed.erase(lesson.folder / target);
        }
        const Lines paths{unnamed.begin(), unnamed.end()};
        CHECK(paths == Lines{});
    }
}

/// The logic of each body that the chapter's lab has a student write.
Lines answersIn(const std::filesystem::path& file) {
    Lines answers;
    bool inFence = false;
    for (const std::string& line : splitLines(readFile(file))) {
        const std::string code{trimmed(line)};
        if (code.starts_with("// lab:")) {
            inFence = code.starts_with("// lab: begin");
        } else if (inFence && !code.empty() && isLogic(code)) {
            answers.push_back(code);
        }
    }
    return answers;
}

TEST_CASE("a lesson's first page quotes no answer of a lab") {
    for (const Lesson& lesson : allLessons()) {
        for (const Block& block : lesson.firstPage.blocks) {
            if (block.language == "cpp") {
                const Lines answers = answersIn(quotedFile(block));
                Lines given = quotedCode(block);
                std::erase_if(given, [&answers](const std::string& line) {
                    return std::ranges::find(answers, line) == answers.end();
                });
                INFO(block.place);
                CHECK(given == Lines{});
            }
        }
    }
}

}  // namespace
}  // namespace eddy::testing
