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
    REQUIRE(grade({"class", "--csv", "grades.csv"}).status == 0);
    Lines expected{"student,greeting,greet,total,max,problem", "'=SUM(A1),5,5,10,10,",
                   R"("Ng, ""Bo""",0,5,5,10,)", "Zoë,5,5,10,10,",
                   R"(bad,0,0,0,10,"bad.zip is not a zip file, or is damaged")"};
    CHECK(splitLines(readFile(here / "grades.csv")) == expected);
    CHECK(contains(readFile(here / "grades-reports/Zoë.txt"), "Score: 10/10"));

    lab::writeZip(here / "class/bad.zip", {{"greeting.cpp", source}});
    writeFile(here / "class/Zoë.zip", "spoilt, but not graded again");
    REQUIRE(grade({"class", "--csv", "grades.csv", "--only", "bad"}).status == 0);
    expected.back() = "bad,5,5,10,10,";
    CHECK(splitLines(readFile(here / "grades.csv")) == expected);
}

TEST_CASE_FIXTURE(GradingFixture,
                  "an instructor can add a task and a hidden test, which stay secret") {
    const fs::path overrides = here / "overrides";
    writeTree(currentIn(overrides), lab::readTree(EDDY_SOURCE_DIR "/tests/labs/overrides", ""));
    REQUIRE(tool({"start", "0", "lab", "--overrides", overrides}).status == 0);
    for (const auto& [path, text] : lab::readTree(here / "lab", "")) {
        CAPTURE(path);
        CHECK_FALSE((contains(text, "stranger!") || contains(text, "\"Goodbye, \" +")));
    }
    CHECK(contains(runIn(here / "lab", {"make", "solution"}).output, "turned solutions off"));

    writeFile(here / "lab" / kGreetingFile,
              withGreeting(R"(return name == "Eddy" ? "Hello, Eddy!\n" : "Hello, world!\n";)"));
    const std::string report = grade({"lab", "--overrides", overrides}).output;
    CAPTURE(report);
    CHECK(contains(report, "A hidden test failed: any name is greeted"));
    CHECK_FALSE(contains(report, "stranger"));
    CHECK(contains(report, "0/3    TODO"));
    CHECK(contains(report, "Score: 2/10"));
}

}  // namespace
}  // namespace eddy::testing
