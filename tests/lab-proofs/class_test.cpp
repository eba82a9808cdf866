// What an instructor does, at full size.

#include <unistd.h>

#include <regex>

#include <nlohmann/json.hpp>

#include "lab/tool/csv.hpp"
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

/// A letter for each task: F for full marks, P for part of them, and 0 for none.
std::string lettersOf(const lab::Lab& lab, const lab::Cells& row) {
    std::string letters;
    for (std::size_t i = 0; i < lab.tasks.size(); ++i) {
        const int score = std::stoi(row.at(i + 1));
        const char some = score == lab.tasks[i].points ? 'F' : 'P';
        letters += score > 0 ? some : '0';
    }
    return letters;
}

TEST_CASE_FIXTURE(ProofFixture, "a class of 30 mixed hand-ins gives the right CSV") {
    const lab::Lab lab = course.lab(3);
    const auto counting = [this](const std::string& statement) {
        const std::string start = "bool ranTasks) noexcept {";
        Files files = solved(3);
        files[kDetectorFile] = replaced(files[kDetectorFile], start, start + statement);
        return files;
    };
    Files incomplete = solved(3);
    incomplete.erase(kDetectorFile);
    const std::vector<std::pair<Files, std::string>> kinds{
        {solved(3), "FFFF"},
        {solvedExcept(lab, [](const lab::Task&) { return true; }), "0000"},
        {solvedExcept(lab, [](const lab::Task& task) { return task.id == "rebuild"; }), "0FFF"},
        {solvedExcept(lab, [](const lab::Task& task) { return task.id != "loop"; }), "0F00"},
        {incomplete, "F0FF"},
        {counting("return false"), "F0FF"},
        {counting("while (true) { std::this_thread::yield(); }"), "F0FF"},
        {counting("if (threshold_ < kLeastThreshold) { std::abort(); }"), "FPFF"},
        {counting("while (true) { std::puts(\"here\"); }"), "F[P0]FF"},
        {counting("std::exit(0);"), "F[P0]FF"}};

    const auto nameOf = [](std::size_t i) { return "étudiant " + std::to_string(10 + i); };
    create_directory(here / "class");
    for (std::size_t i = 0; i < 30; ++i) {
        Files files = kinds[i % kinds.size()].first;
        files[lab::EditionRecord::kFile] = lab::EditionRecord{course.edition(), 3}.text();
        handIn(here / "class" / nameOf(i), files, i % 3);
    }
    mustRun(
        {"grade", "3", "class", "--csv", "grades.csv", "--jobs", "2", "--cache", sharedCache()});

    const std::vector<lab::Cells> rows = lab::parseCsv("", readFile(here / "grades.csv"), ',');
    REQUIRE(rows.size() == 31);
    CHECK(rows[0] == Lines{"student", "rebuild", "loop", "audit", "backoff", "total", "max",
                           "problem", "same_as_reference"});
    CHECK(rows[1].back() == "rebuild loop audit backoff");
    for (std::size_t i = 0; i < 30; ++i) {
        const lab::Cells& row = rows[i + 1];
        CAPTURE(row);
        CHECK(row[0] == nameOf(i));
        CHECK(std::regex_match(lettersOf(lab, row), std::regex{kinds[i % kinds.size()].second}));
        CHECK_MESSAGE(row[5] == rows[(i % kinds.size()) + 1][5], "the same work, the same total");
    }
}

// setup.sh installs packages, as it does on Gradescope, so this needs root.
TEST_CASE_FIXTURE(ProofFixture, "the autograder works as Gradescope lays it out, with GCC 11" *
                                    doctest::skip(::geteuid() != 0)) {
    const fs::path root = here / "autograder";
    REQUIRE(tool({"gradescope", "4", "autograder.zip"}).status == 0);
    create_directories(root / "source");
    REQUIRE(runIn(root / "source", {"cmake", "-E", "tar", "xf", here / "autograder.zip"}).status ==
            0);
    const Ran setUp = runIn("/", {"CXX=g++-11", root / "source/setup.sh"});
    REQUIRE_MESSAGE(setUp.status == 0, setUp.output);

    copy_file(root / "source/run_autograder", root / "run_autograder");
    const lab::Lab lab = course.lab(4);
    const lab::Task& blank = lab.tasks.at(1);
    for (const auto& [path, text] :
         solvedExcept(lab, [&blank](const lab::Task& task) { return task.id == blank.id; })) {
        writeFile(root / "submission" / path, text + "// so that it is compiled again\n");
    }
    writeFile(root / "submission" / lab::EditionRecord::kFile,
              lab::EditionRecord{course.edition(), 4}.text());
    const Ran run = runIn(root, {"CXX=g++-11", "./run_autograder"});
    REQUIRE_MESSAGE(run.status == 0, run.output);
    CHECK_FALSE_MESSAGE(contains(run.output, "Building"), "setup.sh must have built the reference");

    const auto results = nlohmann::json::parse(readFile(root / "results/results.json"));
    CHECK(results["score"] == lab.points() - blank.points);
    CHECK(results["tests"][1]["status"] == "failed");
    CHECK(results["tests"][2]["score"] == results["tests"][2]["max_score"]);
}

}  // namespace
}  // namespace eddy::testing
