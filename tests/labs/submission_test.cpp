#include "lab/tool/submission.hpp"

#include "lab/tool/zip.hpp"
#include "lab_fixture.hpp"

namespace eddy::testing {
namespace {

struct HandInFixture : LabFixture {
    Files readZipOf(const Files& files) const {
        lab::writeZip(here / "hand in.zip", files);
        return readSubmission(lab, here / "hand in.zip");
    }

    std::string refusalOf(const Files& files) const {
        return errorFrom([&] { readZipOf(files); });
    }

    lab::Lab lab = course.lab(0);
    Files clean = solved(0);
    std::string source = clean.at(kGreetingFile);
};

TEST_CASE_FIXTURE(HandInFixture, "a hand-in from Windows or a Mac reads like a clean one") {
    CHECK(readZipOf({{"Zoë's lab\\src\\greeting.cpp", savedOnWindows(source)}}) == clean);
    CHECK(readZipOf({{"Zo\x89/greeting.cpp", source}}) == clean);  // an old code page
    CHECK(readZipOf({{"lab 0/greeting.cpp", source},
                     {"lab 0/.DS_Store", "x"},
                     {"__MACOSX/lab 0/._greeting.cpp", "x"},
                     {"__MACOSX/lab 0/greeting.cpp", "x"}}) == clean);
    CHECK_MESSAGE(readSubmission(lab, here) == clean, "a folder that holds only a zip");
}

TEST_CASE_FIXTURE(HandInFixture, "two copies of a task file is an error that names both") {
    CHECK(contains(refusalOf({{"new/greeting.cpp", source}, {"old/greeting.cpp", source}}),
                   "new/greeting.cpp and old/greeting.cpp"));
}

TEST_CASE_FIXTURE(HandInFixture, "a zip that names a path outside itself is refused") {
    for (const char* path : {"../x", "a/../../x", "/tmp/x", "..\\x", "C:\\x"}) {
        CHECK(contains(refusalOf({{path, "x"}, {"greeting.cpp", source}}), "outside itself"));
    }
}

TEST_CASE_FIXTURE(HandInFixture,
                  "a zip that is too large, damaged or beside the point is refused") {
    CHECK(
        contains(refusalOf({{"zeros", std::string(lab::kLargestArchive + 1, '\0')}}), "too large"));
    CHECK(contains(refusalOf({{"greeting.cpp", std::string(300 * kKiB, ' ')}}), "256 KiB"));
    CHECK(contains(refusalOf({{"essay.txt", "x"}}), "none of lab 00's task files"));

    readZipOf(clean);
    std::string bytes = readFile(here / "hand in.zip");
    bytes[100] = static_cast<char>(~bytes[100]);
    writeFile(here / "flipped.zip", bytes);
    writeFile(here / "short.zip", bytes.substr(0, 100));
    for (const char* name : {"flipped.zip", "short.zip"}) {
        CHECK(contains(errorFrom([&] { readSubmission(lab, here / name); }), "damaged"));
    }
}

TEST_CASE_FIXTURE(HandInFixture, "a link in a hand-in is not followed") {
    writeFile(here / "honest/greeting.cpp", source);
    create_directory(here / "lazy");
    create_symlink(here / "honest/greeting.cpp", here / "lazy/greeting.cpp");
    create_directory_symlink(here / "honest", here / "lazy/src");
    CHECK(contains(errorFrom([&] { readSubmission(lab, here / "lazy"); }), "none of lab 00's"));
}

TEST_CASE_FIXTURE(HandInFixture, "the export holds only the lines that the learner wrote") {
    writeTree(here / "class/ada", clean);
    REQUIRE(tool({"export", "0", "class", "out"}).status == 0);
    CHECK(readFile(here / "out/ada/greeting.cpp") ==
          *lab::fenced(source, "greeting") + *lab::fenced(source, "greet"));
}

}  // namespace
}  // namespace eddy::testing
