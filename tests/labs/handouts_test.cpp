// What students have of an instructor's changes, and when they get each answer.

#include "lab/core/workspace.hpp"
#include "lab_fixture.hpp"

namespace eddy::testing {
namespace {

constexpr const char* kPrivateAnswer = "theInstructorsAnswer";

/// Lab 4 has a task of the instructor's, and a hidden test. Lab 5 has other points.
struct HandoutFixture : LabFixture {
    void change(const std::string& settings, const std::string& kind) const {
        writeTree(changes,
                  {{"04/lab.toml", "format = 2\n" + settings +
                                       "[[task]]\nid = 'extra'\ntitle = 'More'\npoints = 5\n"
                                       "hours = 1\ntests = ['extra']\nhints = []\nkind = '" +
                                       kind +
                                       "'\n[[task.part]]\nfile = 'src/extra.cpp'\nfence = 'code'\n"
                                       "stubs = ['extra']\n"},
                   {"04/files/src/extra.cpp", "// lab: begin code\nint extra() {\n    return " +
                                                  std::string{kPrivateAnswer} +
                                                  ";\n}\n// lab: end code\n"},
                   {"04/hidden/more_test.cpp", "// theHiddenTest\n"},
                   {"05/lab.toml", "format = 2\ntitle = 'Our pipeline'\n"}});
    }

    /// Makes a workspace as the instructor does, for a student who has no such folder.
    void handOut(int number, const std::string& name) const {
        fs::rename(here / "kept", here / "private");
        mustRun({"start", std::to_string(number), name, "--overrides", "private"});
        fs::rename(here / "private", here / "kept");
    }

    std::string make(const std::string& workspace, Lines words) const {
        words.insert(words.begin(), "make");
        return runIn(here / workspace, words).output;
    }

    void checkHasNothingPrivate(const std::string& workspace) const {
        const std::string text = textUnder(here / workspace);
        for (const std::string& secret :
             Lines{kPrivateAnswer, "theHiddenTest", "theFault", here / "private"}) {
            CHECK_FALSE_MESSAGE(contains(text, secret), workspace, " has ", secret);
        }
    }

    /// Of the fences in lab 4's own Build tasks, how many have the course's answer anywhere.
    std::size_t answersIn(const std::string& workspace) const {
        const std::string text = textUnder(here / workspace);
        return static_cast<std::size_t>(std::ranges::count_if(
            answers, [&text](const std::string& answer) { return contains(text, answer); }));
    }

    Lines buildAnswers() const {
        Lines found;
        const Files reference = solved(4);
        const lab::Lab lab = course.lab(4);
        for (const lab::Task& task : lab.tasks) {
            for (const lab::Body& body : task.bodies) {
                if (task.kind == lab::Task::Kind::Build && body.file.ends_with(".cpp")) {
                    found.push_back(*lab::fenced(reference.at(body.file), body.function));
                }
            }
        }
        return found;
    }

    fs::path changes = currentIn(here / "kept");
    Lines answers = buildAnswers();
};

TEST_CASE_FIXTURE(HandoutFixture, "next and update work from the handout alone") {
    change("solutions = false\n", "build");
    handOut(4, "lab-04");
    CHECK(make("lab-04", {"update"}) == "The workspace is up to date.\n");
    CHECK(contains(make("lab-04", {"next"}), "Lab 05: Our pipeline, is in"));
    CHECK(make("lab-05", {"update"}) == "The workspace is up to date.\n");

    writeFile(changes / "05/lab.toml", "format = 2\ntitle = 'A new name'\n");
    handOut(5, "newer");
    make("lab-05", {"update", "HANDOUT=../newer"});
    CHECK(lab::Workspace{here / "lab-05"}.lab().title == "A new name");
}

TEST_CASE_FIXTURE(HandoutFixture,
                  "with no solutions, the answers come only with the next handout") {
    change("solutions = false\n", "build");
    writeFile(changes / "04/files/6-extra.md", kPrivateAnswer);
    handOut(4, "lab-04");
    CHECK(contains(make("lab-04", {"solution"}), "turned solutions off"));
    CHECK(contains(make("lab-04", {"next", "BASE=reference"}), "answers to this lab are not out"));
    CHECK(contains(make("lab-04", {"next"}), "its answer is not out"));
    make("lab-05", {"next", "BASE=reference"});
    for (const char* workspace : {"lab-04", "lab-05", "lab-06"}) {
        make(workspace, {"update"});
        CHECK_MESSAGE(answersIn(workspace) == 0, workspace);
        checkHasNothingPrivate(workspace);
    }

    handOut(5, "newer");
    make("lab-04", {"next", "HANDOUT=../newer", "DIR=../again"});
    make("lab-05", {"update", "HANDOUT=../newer"});
    for (const char* workspace : {"newer", "again", "lab-05"}) {
        CHECK_MESSAGE(answersIn(workspace) == answers.size(), workspace);
        checkHasNothingPrivate(workspace);
    }
}

TEST_CASE_FIXTURE(HandoutFixture, "an instructor's extension and faults are in no workspace") {
    change("", "extend");
    writeFile(changes / "04/files/lab/faults.toml",
              "format = 1\n[[fault]]\nsymptom = 'It spins.'\nfile = 'src/transport_reading.cpp'\n"
              "find = '++pauses_;'\nreplace = 'theFault(FAULT);'\n");
    for (const int number : {3, 4, 5}) {
        handOut(number, std::to_string(number));
        checkHasNothingPrivate(std::to_string(number));
    }
    make("3", {"next"});
    make("lab-04", {"update"});
    checkHasNothingPrivate("lab-04");
    CHECK(lab::readTree(here / "lab-04/.eddy/sealed", "") ==
          lab::readTree(here / "4/.eddy/sealed", ""));
}

}  // namespace
}  // namespace eddy::testing
