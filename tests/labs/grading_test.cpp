// The grader, on lab 0.

#include <nlohmann/json.hpp>

#include "lab/tool/grader.hpp"
#include "lab/tool/zip.hpp"
#include "lab_fixture.hpp"

namespace eddy::testing {
namespace {

struct GradingFixture : LabFixture {
    std::string withGreeting(const std::string& body) const {
        return lab::withFenced(source, "greeting", body);
    }

    /// The two tasks' labels. `story` is then the first one's.
    std::string labelsOf(const std::string& text) {
        writeFile(here / "hand-in/greeting.cpp", text);
        const lab::Grade grade = grader.grade(here / "hand-in");
        story = grade.verdicts.at(0).story;
        return grade.verdicts.at(0).label() + " " + grade.verdicts.at(1).label();
    }

    Ran grade(Lines arguments) const {
        arguments.insert(arguments.begin(), {"grade", "0", "--cache", sharedCache(), "--edition",
                                             std::to_string(course.edition())});
        return tool(arguments);
    }

    lab::Grader grader{course, 0, sharedCache(), progress};
    std::string source = solved(0).at(kGreetingFile);
    std::string story;
};

TEST_CASE_FIXTURE(GradingFixture, "a wrong answer costs only its own task, and is explained") {
    CHECK(labelsOf(withGreeting("return \"Hi\";")) == "FAIL PASS");
    CAPTURE(story);
    CHECK(contains(story, ">  11    CHECK(ch00::greeting(\"Eddy\")"));
    CHECK(contains(story, "Expected: Hello, Eddy!"));
    CHECK(contains(story, "Happened: Hi\n"));
    CHECK(contains(story, "gdb --args build/lab-tests -tc='a greeting is one line"));
}

TEST_CASE_FIXTURE(GradingFixture, "a compile error or a crash costs only its own task") {
    CHECK(labelsOf(withGreeting("return nonsense; }}")) == "FAIL PASS");
    CHECK(contains(story, std::string{kGreetingFile} + ":7:"));
    CHECK(labelsOf(withGreeting("auto* c = new char; delete c; return {*c};")) == "FAIL PASS");
    CHECK(contains(story, "heap-use-after-free"));
}

TEST_CASE_FIXTURE(GradingFixture, "a helper counts, and a broken one that no task uses does not") {
    const std::string helper = "static const char* hello() { return \"Hello, \"; }\n";
    CHECK(labelsOf(helper + replaced(source, "\"Hello, \"", "hello()")) == "PASS PASS");
    CHECK(labelsOf("not C++ at all\n" + source) == "PASS PASS");
}

TEST_CASE_FIXTURE(GradingFixture, "to claim a pass and leave earns nothing") {
    CHECK(labelsOf(withGreeting("std::puts(\"@@passed \"); std::exit(0);")) == "FAIL PASS");
    CHECK(contains(story, "ended early, with status 0"));
}

TEST_CASE_FIXTURE(GradingFixture,
                  "a refused submission still gets Gradescope's results, as a zero") {
    writeFile(here / "junk.zip", "not a zip");
    CHECK(grade({"junk.zip", "--json", "results.json"}).status == 0);
    const auto results = nlohmann::json::parse(readFile(here / "results.json"));
    CHECK(results["score"] == 0);
    CHECK(results["tests"].size() == 2);
    CHECK(contains(results["output"].get<std::string>(), "junk.zip is not a zip file"));
    CHECK(grade({"missing.zip"}).status != 0);
}

TEST_CASE_FIXTURE(GradingFixture,
                  "a class gives a CSV, past a bad hand-in, and one can be regraded") {
    writeFile(here / "class/=SUM(A1)/greeting.cpp", source);
    writeFile(here / "class/Ng, \"Bo\"/greeting.cpp", withGreeting("EDDY_TODO(\"greeting\");"));
    writeFile(here / "class/bad.zip", "not a zip");
    lab::writeZip(here / "class/Zoë.zip", {{"x\\greeting.cpp", savedOnWindows(source)}});
    REQUIRE(grade({"class", "--csv", "grades.csv", "--jobs", "3"}).status == 0);
    Lines expected{"student,greeting,greet,total,max,problem,same_as_reference",
                   "'=SUM(A1),5,5,10,10,,greeting greet", R"("Ng, ""Bo""",0,5,5,10,,greet)",
                   "Zoë,5,5,10,10,,greeting greet",
                   R"(bad,0,0,0,10,"bad.zip is not a zip file, or is damaged",)"};
    CHECK(splitLines(readFile(here / "grades.csv")) == expected);
    CHECK(contains(readFile(here / "grades-reports/Zoë.txt"), "Score: 10/10"));

    lab::writeZip(here / "class/bad.zip", {{"greeting.cpp", source}});
    writeFile(here / "class/Zoë.zip", "spoilt, but not graded again");
    REQUIRE(grade({"class", "--csv", "grades.csv", "--only", "bad"}).status == 0);
    expected.back() = "bad,5,5,10,10,,greeting greet";
    CHECK(splitLines(readFile(here / "grades.csv")) == expected);
}

TEST_CASE_FIXTURE(GradingFixture, "Canvas's bulk zip and its gradebook give a file to import") {
    lab::writeZip(here / "own.zip", {{"greeting.cpp", withGreeting("EDDY_TODO(\"greeting\");")}});
    lab::writeZip(here / "submissions.zip",
                  {{"lovelaceada_LATE_11_501_lab-00-1.zip", readFile(here / "own.zip")},
                   {"ngbo_12_502_greeting-2.cpp", source}});
    writeFile(here / "roster.csv", "Student,ID,Lab 0 (7)\nAda,11,\nBo,12,\nCy,13,\n");
    REQUIRE(grade({"submissions.zip", "--roster", "roster.csv", "--csv", "out.csv"}).status == 0);
    CHECK(readFile(here / "out.csv") == "Student,ID,Lab 0 (7)\nAda,11,5\nBo,12,10\nCy,13,\n");
    CHECK(splitLines(readFile(here / "out-reports/tasks.csv")) ==
          Lines{"student,greeting,greet,total,max,problem,id,late,same_as_reference",
                "lovelaceada,0,5,5,10,,11,late,greet", "ngbo,5,5,10,10,,12,,greeting greet"});
}

TEST_CASE_FIXTURE(GradingFixture, "the grader says when it has no sandbox, and still grades") {
    writeFile(here / "ada/greeting.cpp", source);
    const std::string warning = "There is no working bubblewrap here";
    const Ran bare = runIn(here, {"BWRAP=false", kLabTool, "grade", "0", "ada", "--cache",
                                  sharedCache(), "--edition", std::to_string(course.edition())});
    CHECK(contains(bare.output, warning));
    CHECK(contains(bare.output, "Score: 10/10"));
    CHECK(contains(grade({"ada"}).output, warning) == !lab::hasSandbox());
}

/// The example's changes, with a hidden test in a suite that only `kClaim` gives to a task.
struct HiddenTestFixture : GradingFixture {
    static constexpr const char* kClaim =
        "[[task]]\nid = 'greeting'\ntests = ['greeting', 'greetnig']\nvisibility = 'hidden'\n";

    HiddenTestFixture() {
        writeExampleTo(overrides);
        const fs::path test = changes / "hidden/any_name_test.cpp";
        writeFile(test, replaced(readFile(test), "suite(\"greeting", "suite(\"greetnig"));
    }

    std::string prepare() const {
        return tool({"prepare", "0", "--overrides", overrides, "--cache", sharedCache()}).output;
    }

    fs::path overrides = here / "overrides";
    fs::path changes = currentIn(overrides) / "00";
};

TEST_CASE_FIXTURE(HiddenTestFixture, "a hidden test that would never run is an error") {
    CHECK(contains(prepare(), "'any name is greeted', in any_name_test.cpp, would never run"));
    writeFile(changes / "hidden/more.cc", "");
    CHECK(contains(prepare(), "more.cc would never run"));
}

TEST_CASE_FIXTURE(HiddenTestFixture, "a hidden test takes its share, and waits for the deadline") {
    writeFile(changes / "lab.toml", readFile(changes / "lab.toml") + kClaim);
    mustRun({"start", "0", "lab", "--overrides", overrides});
    writeFile(here / "lab" / kGreetingFile,
              withGreeting(R"(return name == "Eddy" ? "Hello, Eddy!\n" : "Hello, world!\n";)"));
    const std::string report = grade({"lab", "--overrides", overrides, "--json", "out"}).output;
    CAPTURE(report);
    CHECK(contains(report, "A hidden test failed: any name is greeted"));
    CHECK_FALSE(contains(report + readFile(here / "out"), "stranger"));
    CHECK(contains(report, "2/5    FAIL  1 of 2 tests pass"));
    CHECK(contains(report, "0/3    TODO"));
    CHECK(contains(report, "Score: 4/10"));

    const auto results = nlohmann::json::parse(readFile(here / "out"));
    Lines entries;
    for (const auto& test : results["tests"]) {
        entries.push_back(test["score"].dump() + "/" + test["max_score"].dump() + " " +
                          test["visibility"].get<std::string>());
    }
    CHECK(entries == Lines{"2/2 hidden", "0/3 after_due_date", "2/2 visible", "0/3 visible"});
    CHECK_FALSE(contains(results["tests"][0].dump(), "any name"));
}

}  // namespace
}  // namespace eddy::testing
