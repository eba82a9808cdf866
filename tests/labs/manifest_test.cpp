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

int pointsFor(const lab::Lab& lab, lab::Task::Kind kind) {
    int points = 0;
    for (const lab::Task& task : lab.tasks) {
        points += task.kind == kind ? task.points : 0;
    }
    return points;
}

TEST_CASE_FIXTURE(LabFixture, "each lab has all three kinds of task, and Build is at most half") {
    using Kind = lab::Task::Kind;
    for (int number = 1; course.hasLab(number); ++number) {
        CAPTURE(number);
        const lab::Lab lab = course.lab(number);
        CHECK(lab.points() == 100);
        CHECK(pointsFor(lab, Kind::Build) > 0);
        CHECK(pointsFor(lab, Kind::Extend) > 0);
        CHECK(pointsFor(lab, Kind::Catch) > 0);
        CHECK(pointsFor(lab, Kind::Extend) + pointsFor(lab, Kind::Catch) >= 50);
        CHECK(std::ranges::all_of(lab.tasks,
                                  [](const lab::Task& task) { return task.hints.size() == 3; }));
        CHECK(lab.extension.empty());
    }
}

TEST_CASE_FIXTURE(LabFixture, "each lab has three to six tasks, and oral questions") {
    for (int number = 1; course.hasLab(number); ++number) {
        CAPTURE(number);
        const lab::Lab lab = course.lab(number);
        CHECK((lab.tasks.size() >= 3 && lab.tasks.size() <= 6));
        CHECK(lab.questions.size() >= 2);
    }
}

TEST_CASE_FIXTURE(LabFixture, "the instructors' guide has each lab's tasks and hours") {
    const Lines guide = splitLines(readFile(course.root() / "docs/instructors.md"));
    for (int number = 0; course.hasLab(number); ++number) {
        const lab::Lab lab = course.lab(number);
        double hours = 0;
        for (const lab::Task& task : lab.tasks) {
            hours += task.hours;
        }
        std::ostringstream row;
        row << "| " << lab::twoDigits(number) << " " << lab.title << " | " << lab.tasks.size()
            << " | " << hours << " |";
        CHECK_MESSAGE(std::ranges::count(guide, row.str()) == 1, "it lacks ", row.str());
    }
}

TEST_CASE_FIXTURE(LabFixture, "every fence is a task's, and no task file has a twin") {
    std::set<fs::path> names;  // a submission's files are known by their names alone
    for (int number = 0; course.hasLab(number); ++number) {
        const lab::Lab lab = course.lab(number);
        const Files reference = course.chapter(number);
        for (const auto& [path, text] : starterOf(lab, reference)) {
            CAPTURE(path);
            for (const std::string& fence : lab::fenceNames(text)) {
                CHECK(lab::fenced(text, fence) != lab::fenced(reference.at(path), fence));
            }
            CHECK((!lab.taskFiles().contains(path) ||
                   names.insert(fs::path{path}.filename()).second));
        }
    }
}

TEST_CASE("a part's stub keeps the private: of a class round it, and not of a class in it") {
    const lab::Task task{.id = "count"};
    const lab::Body part{.function = "code", .stubs = Lines{"count"}};
    CHECK(contains(stubFor(task, part, "    int count() { return n_; }\n\nprivate:\n    int n_;\n"),
                   "private:"));
    CHECK_FALSE(contains(
        stubFor(task, part, "class Helper {\nprivate:\n    int n_;\n};\n\nint count() {\n}\n"),
        "private:"));
}

TEST_CASE_FIXTURE(OverridesFixture,
                  "an override changes only what it names, however it was saved") {
    const lab::Lab lab = labWith(savedOnWindows(
        "format = 1\ntitle = \"Réacteur\"\n[[task]]\nid = \"rebuild\"\npoints = 7\n"));
    CHECK(lab.title == "Réacteur");
    CHECK(lab.task("rebuild").points == 7);
    CHECK(lab.task("rebuild").hints == course.lab(3).task("rebuild").hints);
    CHECK(lab.points() == 100 - course.lab(3).task("rebuild").points + 7);
}

TEST_CASE_FIXTURE(OverridesFixture,
                  "a mistake in a manifest names the file, the line and the cause") {
    const std::string task = "format = 1\n[[task]]\nid = \"rebuild\"\n";
    const auto check = [this](const std::string& text, const std::string& start) {
        CHECK(mistakeIn(text).substr(0, start.size()) == start);
    };
    check("title = \"x\"\n", "03/lab.toml:1: 'format' is missing");
    check("\nformat = 3\n", "03/lab.toml:2: this is format 3");
    check(task + "pionts = 3\n", "03/lab.toml:4: unknown key 'pionts'");
    check(task + "points = \"3\"\n", "03/lab.toml:4: 'points' must be a whole number");
    check(task + "points = -3\n", "03/lab.toml:4: 'points' must be from 0 to 1000");
    check(task + "needs = [\"loop\"]\n", "03/lab.toml:4: no earlier task is called 'loop'");
    check(task + "kind = \"test\"\n", "03/lab.toml:4: 'kind' must be one of build, extend");
    check(task + "visibility = \"late\"\n", "03/lab.toml:4: 'visibility' must be one of");
    check(task + "tests = []\n", "03/lab.toml:4: a task needs at least one suite");
    check(task + "[[task]]\nid = \"rebuild\"\n", "03/lab.toml:5: there is already a task");
    check("format = 1\n[[task]]\nid = \"cuont\"\n", "03/lab.toml:3: 'cuont' is a new task");
    check("format = 1\n[task]\nid = \"count\"\n",
          "03/lab.toml:2: 'task' must be written as tables");

    const std::string body = task + "[[task.body]]\nfunction = \"f\"\ncontract = \"\"\nfile = ";
    check(body + "\"../x.cpp\"\n", "03/lab.toml:7: a task's file must be");
    check(body + "\"src/x.cpp\"\n", "03/lab.toml:5: there is no file");
    check(body + "\"src/rebuild.cpp\"\n",
          "03/lab.toml:5: chapters/03-spin-rebuild/src/rebuild.cpp lacks the comments");
    CHECK(contains(mistakeIn(task + "points = = 3\n"), " 4 | points = = 3"));
}

TEST_CASE_FIXTURE(OverridesFixture, "a mistake in faults.toml names the line and the cause") {
    const auto mistakeWith = [this](const std::string& find, const std::string& replace) {
        writeFile(currentIn(here) / "04/files/lab/faults.toml",
                  "format = 1\n[[fault]]\nsymptom = 'x'\nfile = 'src/transport_reading.cpp'\n"
                  "find = '" +
                      find + "'\nreplace = '" + replace + "'\n");
        const lab::Course changed{kLabTool, here};
        return errorFrom([&] { solvedKit(changed, changed.lab(4)); });
    };
    CHECK(contains(mistakeWith("pauses_", "FAULT"), "faults.toml:5: this must be in the file"));
    CHECK(contains(mistakeWith("++pauses_;", ";"), "faults.toml:6: this must use FAULT"));
}

TEST_CASE_FIXTURE(LabFixture, "a misnamed part of an overrides folder is not passed over") {
    writeFile(here / "3/lab.toml", "format = 1\n");
    CHECK(contains(tool({"show", "3", "--overrides", "."}).output, "/3 would be ignored"));
    CHECK(contains(tool({"show", "3", "--overrides", "nowhere"}).output, "no overrides folder"));
    CHECK(contains(tool({"show", "99"}).output, "there is no lab '99'"));
}

}  // namespace
}  // namespace eddy::testing
