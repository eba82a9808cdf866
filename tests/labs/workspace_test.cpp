// A workspace, as a learner uses it.

#include "lab/core/workspace.hpp"

#include "lab/tool/kit.hpp"
#include "lab/tool/submission.hpp"
#include "lab_fixture.hpp"

namespace eddy::testing {
namespace {

struct WorkspaceFixture : LabFixture {
    void start(int number) { REQUIRE(tool({"start", std::to_string(number), root}).status == 0); }

    Ran make(Lines words) const {
        words.insert(words.begin(), "make");
        return runIn(root, words);
    }

    void write(const std::string& file, const std::string& function,
               const std::string& body) const {
        writeFile(root / file, lab::withFenced(readFile(root / file), function, body));
    }

    fs::path root = here / "Zoë's lab";
};

TEST_CASE_FIXTURE(WorkspaceFixture, "a learner goes from the starter to the hand-in") {
    start(0);
    Ran check = make({"check"});
    CAPTURE(check.output);
    CHECK(check.status != 0);
    CHECK(contains(check.output, "0/5    TODO"));
    CHECK(contains(check.output, "0/5    BLOCKED BY greeting"));
    CHECK(contains(check.output, "Next: write greeting, at " + std::string{kGreetingFile} + ":6"));
    CHECK_FALSE(contains(make({"hint"}).output, "Hint 2"));
    CHECK(contains(make({"hint"}).output, "Hint 2 of 2 for 'greeting'"));
    CHECK(contains(make({"solution", "TASK=greet"}).output, "socket.write(line)"));

    fs::rename(root, here / "moved");
    root = here / "moved";
    write(kGreetingFile, "greeting", "return \"Hi\";");
    check = make({"check"});
    CHECK(contains(check.output, "Happened: Hi"));
    CHECK(contains(check.output, "Next: mend the task 'greeting'"));
    CHECK(contains(readFile(root / "compile_commands.json"), canonical(root).string()));

    writeFile(root / kGreetingFile, savedOnWindows(solved(0).at(kGreetingFile)));
    check = make({"check"});
    CHECK(check.status == 0);
    CHECK(contains(check.output, "Score: 10/10"));

    writeFile(root / "chapters/00-set-up/tests/greeting_test.cpp", "");
    const std::string submitted = make({"submit"}).output;
    CHECK(contains(submitted, "added:\n  chapters/00-set-up/tests/greeting_test.cpp\nHand in"));
    CHECK(readSubmission(course.lab(0), root / "lab-00.zip") == solved(0));
    const auto isRecord = [](const fs::path& path) { return path == lab::EditionRecord::kFile; };
    const lab::Found record{
        {lab::EditionRecord::kFile, lab::EditionRecord{course.edition(), 0}.text()}};
    CHECK(lab::readContents(root / "lab-00.zip", isRecord).files == record);
}

TEST_CASE_FIXTURE(WorkspaceFixture, "the course's CH= is harmless, unless it names another lab") {
    start(0);
    for (const char* own : {"CH=0", "CH=00", "CH=00-set-up"}) {
        CHECK(make({"hint", own}).status == 0);
    }
    CHECK(contains(make({"lab", "CH=0"}).output, "in this lab's workspace already"));
    CHECK(contains(make({"run", "CH=3"}).output, "Run commands with CH=3 in the course's folder"));
}

TEST_CASE_FIXTURE(WorkspaceFixture, "start leaves a folder that is in use as it is") {
    writeFile(root / "notes.txt", "mine");
    CHECK(contains(tool({"start", "0", root}).output, "is already there"));
    CHECK(lab::readTree(root, "") == Files{{"notes.txt", "mine\n"}});
}

TEST_CASE_FIXTURE(WorkspaceFixture, "a workspace of a newer format is refused") {
    start(0);
    writeFile(root / "workspace.toml",
              replaced(readFile(root / "workspace.toml"), "format = 2", "format = 3"));
    CHECK(contains(make({"hint"}).output, "workspace.toml:1: this is format 3"));
    CHECK(contains(tool({"update", root}).output, "workspace.toml:1: this is format 3"));
}

TEST_CASE_FIXTURE(WorkspaceFixture,
                  "the next lab builds on the learner's work, or on the reference") {
    const std::string file = "chapters/01-epoll-loop/src/key_table.cpp";
    const std::string reference = solved(1).at(file);
    start(1);
    CHECK(contains(make({"next", "DIR=../idle"}).output, "You had not written table"));
    CHECK(readFile(here / "idle" / file) == reference);

    write(file, "table", "mine");
    make({"next"});
    CHECK(readFile(here / "lab-02" / file) == lab::withFenced(reference, "table", "mine"));
    CHECK(make({"next", "BASE=reference", "DIR=../plain"}).status == 0);
    CHECK(readFile(here / "plain" / file) == reference);
    CHECK(contains(make({"next", "BASE=mine"}).output, "mine not in {own,reference}"));
}

TEST_CASE_FIXTURE(WorkspaceFixture, "an update brings the course's changes, and loses no line") {
    start(0);
    write(kGreetingFile, "greeting", "return mine;");
    const std::string before = readFile(root / kGreetingFile);
    const auto updateTo = [this](const std::string& heading) {
        writeFile(currentIn(here / "newer") / "00/files/src/greeting.cpp",
                  heading + solved(0).at(kGreetingFile));
        writeFile(currentIn(here / "newer") / "00/files/tests/more.hpp", heading);
        return tool({"update", root, "--overrides", "newer"}).output;
    };

    CHECK(tool({"update", root}).output == "The workspace is up to date.\n");
    CHECK(contains(updateTo("// two\n"), "merged"));
    CHECK(readFile(root / kGreetingFile) == "// two\n" + before);
    CHECK(readFile(root / "chapters/00-set-up/tests/more.hpp") == "// two\n");

    const std::string withHelper = "int helper();\n// two\n" + before;
    writeFile(root / kGreetingFile, withHelper);
    CHECK(contains(updateTo("// three\n"), "you and the course both changed it"));
    CHECK(readFile(root / kGreetingFile) == withHelper);
    CHECK(readFile(root / (kGreetingFile + std::string{".new"})).starts_with("// three\n"));

    fs::remove(currentIn(here / "newer") / "00/files/tests/more.hpp");
    CHECK(contains(tool({"update", root, "--overrides", "newer"}).output,
                   "removed  chapters/00-set-up/tests/more.hpp"));
    CHECK(readFile(root / kGreetingFile) == withHelper);
}

}  // namespace
}  // namespace eddy::testing
