// The lessons and docs say what the source says, and their links lead somewhere.

#include <algorithm>

#include "page.hpp"
#include "process/files.hpp"

namespace eddy::testing {
namespace {

/// Code without its indentation, its blank lines and the fences of lab tasks.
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

TEST_CASE("an excerpt must follow on, except at its gaps") {
    const Lines whole{"a", "b", "a", "c", "d"};
    CHECK(firstMismatch({"a", "c"}, whole, "...") == std::nullopt);
    CHECK(firstMismatch({"b", "...", "d"}, whole, "...") == std::nullopt);
    CHECK(firstMismatch({"b", "d"}, whole, "...") == "d");
    CHECK(firstMismatch({"c", "...", "b"}, whole, "...") == "b");
}

TEST_CASE("each block of C++ names its file, and matches it") {
    for (const Page& page : allPages()) {
        for (const Block& block : page.blocks) {
            if (block.language != "cpp") {
                continue;
            }
            INFO(block.place);
            REQUIRE(block.lines.size() > 1);
            REQUIRE(block.lines.front().starts_with("// "));
            const Lines source = splitLines(readFile(kSourceRoot / block.lines.front().substr(3)));
            const Lines quoted = bareCode({block.lines.begin() + 1, block.lines.end()});
            CHECK(firstMismatch(quoted, bareCode(source), "// ...").value_or("") == "");
        }
    }
}

TEST_CASE("each link leads to a file") {
    for (const Page& page : allPages()) {
        for (const std::string& target : linkTargets(page)) {
            INFO(page.path.string(), " links to ", target);
            CHECK((target.starts_with("https://") || exists(page.path.parent_path() / target)));
        }
    }
}

TEST_CASE("each chapter has a lesson with the six parts, and three to five questions") {
    const Lines parts{"## The problem", "## The idea", "## The code",
                      "## Run it",      "## In Netty", "## Check yourself"};
    for (const auto& chapter : std::filesystem::directory_iterator{kSourceRoot / "chapters"}) {
        INFO(chapter.path().string());
        Lines lines = splitLines(readFile(chapter.path() / "README.md"));
        const auto questions = std::ranges::count_if(
            lines, [](const std::string& line) { return line.starts_with("<details"); });
        CHECK((questions >= 3 && questions <= 5));
        std::erase_if(lines, [](const std::string& line) { return !line.starts_with("## "); });
        CHECK(lines == parts);
    }
}

}  // namespace
}  // namespace eddy::testing
