// Editions, as far as lab 0 or no compiler can show. Overrides stand in for a changed course.

#include "lab/tool/examiner.hpp"
#include "lab/tool/gradebook.hpp"
#include "lab/tool/report.hpp"
#include "lab/tool/submission.hpp"
#include "lab_fixture.hpp"

namespace eddy::testing {
namespace {

constexpr const char* kHelloFile = "chapters/00-set-up/src/hello.cpp";

struct EditionsFixture : LabFixture {
    /// Makes the current lab 0 differ from edition 1's: `greeting` moves to another file
    /// and has `contract`, and there is a new task.
    void reshape(const std::string& contract) const {
        const std::string rest = "contract = '''\n" + contract + "'''\n";
        writeFile(overrides / "edition-1/README.md", "No changes.");
        writeExampleTo(overrides);
        const fs::path changes = currentIn(overrides) / "00";
        writeFile(changes / "files/src/hello.cpp", solved(0).at(kGreetingFile));
        writeFile(changes / "lab.toml",
                  readFile(changes / "lab.toml") +
                      "[[task]]\nid = \"greeting\"\n[[task.body]]\nfunction = \"greeting\"\n"
                      "file = \"src/hello.cpp\"\n" +
                      rest);
    }

    std::string updateStored() const {
        unpackStored("workspace-1.tar.gz");
        const Ran update = tool({"update", "lab-00", "--overrides", overrides});
        REQUIRE_MESSAGE(update.status == 0, update.output);
        return update.output;
    }

    static lab::LabEditions editions(int number, const fs::path& changes = "") {
        return {lab::Course{kLabTool, changes}, number, std::nullopt};
    }

    std::vector<int> candidatesFor(const Files& files) const {
        lab::writeZip(here / "hand-in.zip", files);
        return editions(0, overrides).candidatesFor(here / "hand-in.zip");
    }

    fs::path overrides = here / "overrides";
    fs::path releasedOverrides = fs::path{kStored} / "overrides-1";
    fs::path releasedHandIn = fs::path{kStored} / "hand-in-1-lab-04.zip";
    int current = course.edition();
    lab::Course first = course.inEdition(1);
    std::string firstContract = first.lab(0).task("greeting").bodies.at(0).contract;
    std::string firstSource = first.chapter(0).at(kGreetingFile);
};

TEST_CASE_FIXTURE(EditionsFixture, "a hand-in's edition comes from its record, or else its files") {
    reshape(firstContract);
    const auto recording = [&](const std::string& text) {
        return Files{{"greeting.cpp", firstSource}, {lab::EditionRecord::kFile, text}};
    };
    CHECK(candidatesFor(recording(lab::EditionRecord{1, 0}.text())) == std::vector{1});
    CHECK(candidatesFor(recording(lab::EditionRecord{current, 0}.text())) == std::vector{current});
    CHECK(candidatesFor({{"hello.cpp", firstSource}}) == std::vector{current});
    CHECK(candidatesFor({{"greeting.cpp", firstSource}}).front() == 1);
    CHECK(candidatesFor({{"greeting.cpp", "no fences"}}).back() == current);

    const auto refusalOf = [&](const std::string& text) {
        return errorFrom([&] { candidatesFor(recording(text)); });
    };
    CHECK(contains(refusalOf(lab::EditionRecord{99, 0}.text()), "edition 99; that needs a newer"));
    CHECK(contains(refusalOf(lab::EditionRecord{current, 5}.text()), "another lab's workspace"));
    CHECK(contains(refusalOf(R"({"format": 2})"), "is of format 2"));
    CHECK(contains(refusalOf("{"), "eddy-edition.json is damaged"));
}

TEST_CASE_FIXTURE(EditionsFixture, "a released hand-in and workspace are known, and exported") {
    unpackStored("workspace-1-lab-04.tar.gz");
    CHECK(editions(4).candidatesFor(here / "lab-04") == std::vector{1});
    CHECK(editions(4).candidatesFor(releasedHandIn).front() == 1);

    writeFile(here / "class/ada.zip", readFile(releasedHandIn));
    REQUIRE(tool({"export", "4", "class", "out"}).status == 0);
    CHECK(contains(readFile(here / "out/ada/transport.cpp"), "my own helper"));
    CHECK(readFile(here / "out/ada/nio_message_unsafe.cpp") ==
          readFile(here / "out/_base/nio_message_unsafe.cpp"));
}

TEST_CASE_FIXTURE(EditionsFixture, "a mixed class has a column for the tasks of each edition") {
    reshape(firstContract);
    const lab::LabEditions both = editions(0, overrides);
    std::vector<lab::Marks> rows;
    const auto add = [&](const std::string& student, const lab::Grade& grade) {
        writeFile(here / "report.json", jsonReport(both.at(grade.edition).lab, grade));
        rows.push_back(readMarks(both, {student}, here / "report.json"));
        return splitLines(classCsv(both, rows));
    };
    const lab::Verdict pass{lab::Verdict::Status::Pass};
    add("ada", {.verdicts = {pass, pass}, .edition = 1});
    CHECK(add("bad", lab::Grade::refused(both.usual().lab, current, "junk")) ==
          Lines{"student,greeting,greet,total,max,problem", "ada,5,5,10,10,", "bad,0,0,0,10,junk"});
    const std::string now = std::to_string(current);
    CHECK(add("cy", {.verdicts = {{}, pass, pass}, .edition = current}) ==
          Lines{"student,greeting,greet,farewell,total,max,problem,edition", "ada,5,5,,10,10,,1",
                "bad,0,0,0,0,10,junk," + now, "cy,0,2,3,5,10,," + now});
}

TEST_CASE_FIXTURE(EditionsFixture, "released overrides keep a class on edition 1, and say so") {
    const Ran started = tool({"start", "4", "lab", "--overrides", releasedOverrides});
    CHECK(contains(started.output, "keep the class on edition 1. To move on"));
    CHECK(contains(tool({"update", "lab"}).output, "up to date"));
    CHECK(contains(tool({"next", "lab"}).output, "It is of edition 1."));
    CHECK(contains(tool({"show", "4", "--overrides", releasedOverrides}).output,
                   "| Register a channel | 40 |"));
    CHECK(contains(tool({"update", "lab", "--edition", std::to_string(current)}).output,
                   "are for edition 1 and not"));
}

TEST_CASE_FIXTURE(EditionsFixture,
                  "a hand-in is refused if the overrides are for another edition") {
    writeFile(here / "new" / lab::EditionRecord::kFile, lab::EditionRecord{current, 4}.text());
    lab::Examiner onFirst{editions(4, releasedOverrides), sharedCache(), progress};
    CHECK(contains(onFirst.grade(here / "new").refusal, "`make update EDITION=1`"));
    CHECK_MESSAGE(
        lab::Examiner(editions(3, releasedOverrides), sharedCache(), progress).accepts(current),
        "they do not change lab 3");

    unpackStored("workspace-1-lab-04.tar.gz");
    writeFile(currentIn(overrides) / "04/lab.toml", "format = 1\n");
    lab::Examiner onCurrent{editions(4, overrides), sharedCache(), progress};
    CHECK(contains(onCurrent.grade(here / "lab-04").refusal, "adds edition-1/"));

    create_directory(overrides / "edition-99");
    CHECK(contains(errorFrom([&] { editions(4, overrides); }), "edition-99 would be ignored"));
}

TEST_CASE_FIXTURE(EditionsFixture, "a reference that cannot be built is an error, and not a zero") {
    unpackStored("workspace-1.tar.gz");
    const Ran run =
        runIn(here, {"CXX=false", kLabTool, "grade", "0", "lab-00", "--json", "out.json"});
    CHECK(run.status == 1);
    CHECK(contains(run.output, "in edition 1, cannot build the reference"));
    CHECK_FALSE(exists(here / "out.json"));
}

TEST_CASE_FIXTURE(EditionsFixture, "the autograder holds past editions intact, and the overrides") {
    REQUIRE(tool({"gradescope", "4", "auto.zip", "--overrides", releasedOverrides}).status == 0);
    const lab::Found all = lab::readZip(here / "auto.zip", [](const fs::path&) { return true; });
    const std::string archive = "common/tools/lab/editions/1.zip";
    REQUIRE(all.contains("course/" + archive));
    CHECK((all.find("course/" + archive)->second == readFile(course.root() / archive)));
    CHECK(all.contains("overrides/edition-1/04/hidden/many_turns_test.cpp"));
    CHECK(all.contains("course/tests/lab-answers/04/faults.toml"));
}

TEST_CASE_FIXTURE(EditionsFixture, "an update follows a function to its new file, and says so") {
    reshape(firstContract);
    const std::string report = updateStored();
    CAPTURE(report);
    CHECK(contains(readFile(here / "lab-00" / kHelloFile), "my own answer"));
    CHECK(contains(report, "'greeting' changed shape: its files"));
    CHECK(contains(report, "'farewell' is new"));
    CHECK_FALSE(exists(here / "lab-00/common/lab"));
    CHECK(editions(0, overrides).candidatesFor(here / "lab-00") == std::vector{current});
}

TEST_CASE_FIXTURE(EditionsFixture, "an update sets aside what it cannot carry, ready to hand in") {
    std::string reason;
    SUBCASE("a new contract") {
        reshape("Be rude.\n");
        reason = "its contract has changed";
    }
    SUBCASE("a new signature") {
        reshape(firstContract);
        writeFile(currentIn(overrides) / "00/files/src/hello.cpp",
                  "void greeting() {\n// lab: begin greeting\n;\n// lab: end greeting\n}\n");
        reason = "it does not compile in";
    }
    const std::string report = updateStored();
    CAPTURE(report);
    CHECK(contains(report,
                   "NOT CARRIED  greeting, from " + std::string{kGreetingFile} + ": " + reason));
    CHECK(lab::isStub(*lab::fenced(readFile(here / "lab-00" / kHelloFile), "greeting")));

    const fs::path kept = here / "lab-00/kept/edition-1";
    const std::string own = readFile(kept / (std::string{kGreetingFile} + ".txt"));
    CHECK(contains(own, "my own answer"));
    CHECK(readSubmission(first.lab(0), kept / "lab-00.zip") == Files{{kGreetingFile, own}});
    CHECK(editions(0).candidatesFor(kept / "lab-00.zip") == std::vector{1});
    CHECK(contains(runIn(here / "lab-00", {"make", "submit"}).output, "kept/edition-1/lab-00.zip"));
}

TEST_CASE_FIXTURE(EditionsFixture,
                  "a released workspace without its overrides asks for a handout") {
    unpackStored("workspace-1-lab-04.tar.gz");
    const fs::path record = here / "lab-04/workspace.toml";
    writeFile(record, "format = 1\nlab = \"04-acceptor\"\ntool = \"\"\noverrides = \"" +
                          (here / "gone").string() + "\"\n");
    CHECK(contains(tool({"update", "lab-04"}).output, "Ask for a new handout"));

    mustRun({"start", "4", "handout", "--overrides", releasedOverrides});
    REQUIRE(runIn(here, {"HANDOUT=handout", kLabTool, "update", "lab-04"}).status == 0);
    remove_all(here / "handout");
    CHECK(contains(mustRun({"update", "lab-04"}), "up to date"));
    CHECK(contains(readFile(here / "lab-04/README.md"), "| Register a channel | 40 |"));
}

TEST_CASE_FIXTURE(EditionsFixture, "a learner can stay on an edition, and still get its fixes") {
    unpackStored("workspace-1-lab-04.tar.gz");
    const fs::path root = here / "lab-04";
    const Files before = readSubmission(first.lab(4), root);
    REQUIRE(runIn(root, {"EDITION=1", kLabTool, "update", "."}).status == 0);
    CHECK(readSubmission(first.lab(4), root) == before);
    CHECK(exists(root / "common/include/eddy/detail/timed_wait.hpp"));
    CHECK(contains(runIn(root, {"make", "submit"}).output, "this is edition 1"));
    CHECK(contains(tool({"start", "0", "--edition", "99"}).output, "and not edition 99"));
}

}  // namespace
}  // namespace eddy::testing
