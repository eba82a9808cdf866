#include "glob.hpp"

#include "testing/test.hpp"

namespace eddy::testing {
namespace {

using ch12::matchesGlob;

TEST_CASE("a glob matches the whole text, in any case") {
    for (const char* glob : {"save", "SAVE", "*", "s*", "*e", "**a**e**", "s??e", "[r-t]ave",
                             "[T-R]ave", "[^x]ave", "[xsy]ave", "\\save", "sav[e", "sav[^"}) {
        CHECK_MESSAGE(matchesGlob(glob, "save"), std::string{glob});
    }
    for (const char* glob : {"", "sav", "ave", "save?", "*x*", "[^s]ave", "[]save", "[a-r]ave",
                             "sav\\?", "\\*", "save\\", "sav["}) {
        CHECK_FALSE_MESSAGE(matchesGlob(glob, "save"), std::string{glob});
    }
}

TEST_CASE("a backslash makes a special byte plain") {
    CHECK(matchesGlob(R"(\*\?\[[\]]\\)", R"(*?[]\)"));
}

TEST_CASE("a star takes more when what follows it fails later") {
    CHECK(matchesGlob("*ab*abc", "aabababc"));
    CHECK(matchesGlob("*", ""));
}

TEST_CASE("a glob with many stars is answered, where trying every split would never end") {
    std::string glob;
    for (int i = 0; i < 100; ++i) {
        glob += "a*";
    }
    CHECK_FALSE(matchesGlob(glob + "b", std::string(1000, 'a')));
}

}  // namespace
}  // namespace eddy::testing
