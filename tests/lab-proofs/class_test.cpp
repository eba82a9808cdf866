// What an instructor does, at full size.

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "lab/tool/zip.hpp"
#include "proof_fixture.hpp"

namespace eddy::testing {
namespace {

constexpr const char* kDetectorFile = "chapters/03-spin-rebuild/src/spin_detector.cpp";

/// Hands `files` in as a folder, as a zip from Windows or as a zip from a Mac.
void handIn(const fs::path& place, const Files& files, std::size_t style) {
    Files packed;
    for (const auto& [path, text] : files) {
        const std::string name = fs::path{path}.filename();
        if (style == 1) {
            packed["Lab 3\\src\\" + name] = savedOnWindows(text);
        } else {
            packed["réacteur/" + path] = text;
            packed["__MACOSX/réacteur/._" + name] = "resource fork";
        }
    }
    if (style == 0) {
        writeTree(place, files);
    } else {
        lab::writeZip(place.string() + ".zip", packed);
    }
}

TEST_CASE_FIXTURE(ProofFixture, "a class of 30 mixed hand-ins gives the right CSV") {
    const lab::Lab lab = course.lab(3);
    const auto counting = [this](const std::string& body) {
        Files files = solved(3);
        files[kDetectorFile] = lab::withFenced(files[kDetectorFile], "isSpinning", body);
        return files;
    };
    Files incomplete = solved(3);
    incomplete.erase(kDetectorFile);
    const std::string withoutCount = "0,20,35,25,80";
    const std::vector<std::pair<Files, std::string>> kinds{
        {solved(3), "20,20,35,25,100"},
        {solvedExcept(lab, [](const lab::Task&) { return true; }), "0,0,0,0,0"},
        {solvedExcept(lab, [](const lab::Task& task) { return task.id == "rebuild"; }),
         "20,20,0,25,65"},
        {solvedExcept(lab, [](const lab::Task& task) { return task.id != "loop"; }), "0,0,0,25,25"},
        {incomplete, withoutCount},
        {counting("return false"), withoutCount},
        {counting("while (true) { std::this_thread::yield(); }"), withoutCount},
        {counting("return std::vector<int>{}.front() > 0;"), withoutCount},
        {counting("while (true) { std::puts(\"here\"); }"), withoutCount},
        {counting("std::exit(0);"), withoutCount}};

    Lines expected{"student,count,backoff,rebuild,loop,total,max,problem"};
    create_directory(here / "class");
    for (std::size_t i = 0; i < 30; ++i) {
        const std::string student = "étudiant " + std::to_string(10 + i);
        Files files = kinds[i % kinds.size()].first;
        files[lab::EditionRecord::kFile] = lab::EditionRecord{course.edition(), 3}.text();
        handIn(here / "class" / student, files, i % 3);
        expected.push_back(student + "," + kinds[i % kinds.size()].second + ",100,");
    }
    REQUIRE(tool({"grade", "3", "class", "--csv", "grades.csv", "--cache", sharedCache()}).status ==
            0);
    CHECK(splitLines(readFile(here / "grades.csv")) == expected);
}

// setup.sh installs packages, as it does on Gradescope, so this needs root.
TEST_CASE_FIXTURE(ProofFixture, "the autograder works as Gradescope lays it out, with GCC 11" *
                                    doctest::skip(::geteuid() != 0)) {
    const fs::path root = here / "autograder";
    REQUIRE(tool({"gradescope", "3", "autograder.zip"}).status == 0);
    create_directories(root / "source");
    REQUIRE(runIn(root / "source", {"cmake", "-E", "tar", "xf", here / "autograder.zip"}).status ==
            0);
    const Ran setUp = runIn("/", {"CXX=g++-11", root / "source/setup.sh"});
    REQUIRE_MESSAGE(setUp.status == 0, setUp.output);

    copy_file(root / "source/run_autograder", root / "run_autograder");
    writeTree(root / "submission", solvedExcept(course.lab(3), [](const lab::Task& task) {
                  return task.id == "backoff";
              }));
    writeFile(root / "submission" / lab::EditionRecord::kFile,
              lab::EditionRecord{course.edition(), 3}.text());
    const Ran run = runIn(root, {"CXX=g++-11", "./run_autograder"});
    REQUIRE_MESSAGE(run.status == 0, run.output);
    CHECK_FALSE_MESSAGE(contains(run.output, "Building"), "setup.sh must have built the reference");

    const auto results = nlohmann::json::parse(readFile(root / "results/results.json"));
    CHECK(results["score"] == 80);
    CHECK(results["tests"][1]["status"] == "failed");
    CHECK(results["tests"][2]["score"] == results["tests"][2]["max_score"]);
}

}  // namespace
}  // namespace eddy::testing
