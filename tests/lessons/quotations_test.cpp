// The lessons and docs say what the source says, and their links lead somewhere.

#include "page.hpp"
#include "process/files.hpp"

namespace eddy::testing {
namespace {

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
            const Lines source = splitLines(readFile(quotedFile(block)));
            CHECK(firstMismatch(quotedCode(block), bareCode(source), "// ...").value_or("") == "");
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

}  // namespace
}  // namespace eddy::testing
