#include "lab/tool/kit.hpp"
#include "lab_fixture.hpp"

namespace eddy::testing {
namespace {

struct OverridesFixture : LabFixture {
    lab::Lab labWith(const std::string& changes) const {
        writeFile(currentIn(here) / "03/lab.toml", changes);
        return lab::Course{kLabTool, here}.lab(3);
    }

    /// The error, from the file's name on.
    std::string mistakeIn(const std::string& changes) const {
        const std::string error = errorFrom([&] { labWith(changes); });
        return error.substr(std::min(error.find("03/lab.toml"), error.size()));
    }
};

TEST_CASE_FIXTURE(LabFixture, "each chapter's lab has three to six tasks, with hints and more") {
    for (int number = 1; course.hasLab(number); ++number) {
        CAPTURE(number);
        const lab::Lab lab = course.lab(number);
        CHECK((lab.tasks.size() >= 3 && lab.tasks.size() <= 6));
        CHECK(lab.points() == 100);
        CHECK((!lab.extension.empty() && lab.questions.size() >= 2));
        for (const lab::Task& task : lab.tasks) {
            CHECK((task.hints.size() == 2 || task.hints.size() == 3));
        }
    }
    CHECK(course.hasLab(12));
}

TEST_CASE_FIXTURE(LabFixture, "a starter has a stub in every fence, and no task file has a twin") {
    std::set<fs::path> names;  // a submission's files are known by their names alone
    for (int number = 0; course.hasLab(number); ++number) {
        const lab::Lab lab = course.lab(number);
        for (const auto& [path, text] : starterOf(lab, course.chapter(number))) {
            CAPTURE(path);
            for (const std::string& function : lab::fenceNames(text)) {
                CHECK(lab::isStub(lab::fenced(text, function).value_or("")));
            }
            CHECK((!lab.taskFiles().contains(path) ||
                   names.insert(fs::path{path}.filename()).second));
        }
    }
}

TEST_CASE_FIXTURE(OverridesFixture,
                  "an override changes only what it names, however it was saved") {
    const lab::Lab lab = labWith(
        savedOnWindows("format = 1\ntitle = \"Réacteur\"\n[[task]]\nid = \"count\"\npoints = 7\n"));
    CHECK(lab.title == "Réacteur");
    CHECK(lab.task("count").points == 7);
    CHECK(lab.task("count").hints == course.lab(3).task("count").hints);
    CHECK(lab.points() == 87);
}

TEST_CASE_FIXTURE(OverridesFixture,
                  "a mistake in a manifest names the file, the line and the cause") {
    const std::string count = "format = 1\n[[task]]\nid = \"count\"\n";
    const auto check = [this](const std::string& text, const std::string& start) {
        CHECK(mistakeIn(text).substr(0, start.size()) == start);
    };
    check("title = \"x\"\n", "03/lab.toml:1: 'format' is missing");
    check("\nformat = 2\n", "03/lab.toml:2: this is format 2");
    check(count + "pionts = 3\n", "03/lab.toml:4: unknown key 'pionts'");
    check(count + "points = \"3\"\n", "03/lab.toml:4: 'points' must be a whole number");
    check(count + "points = -3\n", "03/lab.toml:4: 'points' must be from 0 to 1000");
    check(count + "needs = [\"loop\"]\n", "03/lab.toml:4: no earlier task is called 'loop'");
    check(count + "tests = []\n", "03/lab.toml:4: a task needs at least one suite");
    check(count + "[[task]]\nid = \"count\"\n", "03/lab.toml:5: there is already a task");
    check("format = 1\n[[task]]\nid = \"cuont\"\n", "03/lab.toml:3: 'cuont' is a new task");
    check("format = 1\n[task]\nid = \"count\"\n",
          "03/lab.toml:2: 'task' must be written as tables");

    const std::string body = count + "[[task.body]]\nfunction = \"f\"\ncontract = \"\"\nfile = ";
    check(body + "\"../x.cpp\"\n", "03/lab.toml:7: a task's file must be");
    check(body + "\"src/x.cpp\"\n", "03/lab.toml:5: there is no file");
    check(body + "\"src/rebuild.cpp\"\n",
          "03/lab.toml:5: chapters/03-spin-rebuild/src/rebuild.cpp lacks the comments");
    CHECK(contains(mistakeIn(count + "points = = 3\n"), " 4 | points = = 3"));
}

TEST_CASE_FIXTURE(LabFixture, "a misnamed part of an overrides folder is not passed over") {
    writeFile(here / "3/lab.toml", "format = 1\n");
    CHECK(contains(tool({"show", "3", "--overrides", "."}).output, "/3 would be ignored"));
    CHECK(contains(tool({"show", "3", "--overrides", "nowhere"}).output, "no overrides folder"));
    CHECK(contains(tool({"show", "99"}).output, "there is no lab '99'"));
}

}  // namespace
}  // namespace eddy::testing
