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

    void pack(const std::string& archive, const std::string& from) const {
        REQUIRE(runIn(here / from, {"tar", "caf", here / archive, "."}).status == 0);
    }

    std::string refusalAt(const std::string& place) const {
        return errorFrom([&] { readSubmission(lab, here / place); });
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

TEST_CASE_FIXTURE(HandInFixture, "a zip's build folder and its git history do not count") {
    CHECK(readZipOf({{"lab/greeting.cpp", source},
                     {"lab/build/lab-tests", std::string(lab::kLargestArchive + 1, '\0')},
                     {"lab/build/copy/greeting.cpp", "x"},
                     {"lab/.git/greeting.cpp", "x"}}) == clean);
}

TEST_CASE_FIXTURE(HandInFixture, "a tar file reads like a zip, and is refused like one") {
    writeFile(here / "work/Zoë's lab/greeting.cpp", savedOnWindows(source));
    writeFile(here / "work/Zoë's lab/build/greeting.cpp", "x");
    for (const char* name : {"work.tar", "work.tar.gz", "WORK.tgz"}) {
        pack(name, "work");
        CHECK(readSubmission(lab, here / name) == clean);
    }
    writeFile(here / "short.tar.gz", readFile(here / "work.tar.gz").substr(0, 100));
    CHECK(contains(refusalAt("short.tar.gz"), "damaged"));

    REQUIRE(runIn(here / "work", {"tar", "cPf", "../up.tar", "../work.tar"}).status == 0);
    CHECK(contains(refusalAt("up.tar"), "outside itself"));

    writeFile(here / "large/greeting.cpp", std::string(2048 * kKiB, ' '));
    pack("large.tar.gz", "large");
    CHECK(contains(refusalAt("large.tar.gz"), "too large"));

    create_directory(here / "lazy");
    create_symlink(here / "work/Zoë's lab/greeting.cpp", here / "lazy/greeting.cpp");
    pack("lazy.tar", "lazy");
    CHECK(contains(refusalAt("lazy.tar"), "none of lab 00's"));
}

/// A student's repository, and what it is worth as lab 4.
struct RepositoryFixture : LabFixture {
    void addCourse() const {
        create_directory(root);
        for (const char* part : {"chapters", "common", "tests"}) {
            fs::copy(course.root() / part, root / part, fs::copy_options::recursive);
        }
    }

    /// Returns the task files, which have no answers in them.
    Files addLabs4And5() const {
        mustRun({"start", "4", root / "lab-04"});
        mustRun({"next", root / "lab-04"});
        return starterOf(course.lab(4), solved(4));
    }

    void checkRefused(const fs::path& handIn, const std::string& reason) const {
        const std::string report = mustRun({"grade", "4", handIn, "--cache", here / "cache"});
        CHECK_MESSAGE(contains(report, "was refused: " + reason), report);
        CHECK(contains(report, "Score: 0/100"));
    }

    fs::path root = here / "repository";
};

TEST_CASE_FIXTURE(RepositoryFixture, "of several workspaces and the course, the lab's own counts") {
    const Files own = addLabs4And5();
    CHECK(readSubmission(course.lab(4), root) == own);
    addCourse();
    CHECK(readSubmission(course.lab(4), root) == own);
}

TEST_CASE_FIXTURE(RepositoryFixture, "the course, or a later lab's starter, gets no marks") {
    addCourse();
    checkRefused(root, "it is a copy of the course's files");
    lab::writeZip(here / "clone.zip", lab::readTree(root, "eddy-main/"));
    checkRefused(here / "clone.zip", "it is a copy of the course's files");

    mustRun({"start", "5", root / "lab-05"});
    checkRefused(root / "lab-05", "it is another lab's workspace");
    checkRefused(root, "it is another lab's workspace");
}

TEST_CASE_FIXTURE(HandInFixture, "the export has whole files, the base code and the reference") {
    const std::string own = "int helper();\n" + lab::withFenced(source, "greeting", "mine");
    writeFile(here / "class/ada/src/greeting.cpp", own);
    writeFile(here / "class/bad.zip", "not a zip");
    CHECK(contains(
        mustRun({"export", "0", "class", "out", "--edition", std::to_string(course.edition())}),
        "Left out bad: bad.zip is not"));
    CHECK(lab::readTree(here / "out", "") ==
          Files{{"ada/greeting.cpp", own},
                {"_base/greeting.cpp", starterOf(lab, clean).at(kGreetingFile)},
                {"_reference/greeting.cpp", source}});
}

}  // namespace
}  // namespace eddy::testing
