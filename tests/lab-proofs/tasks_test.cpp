// Each lab can be done in order, and each task is graded by itself.

#include "proof_fixture.hpp"

namespace eddy::testing {
namespace {

TEST_CASE_FIXTURE(ProofFixture,
                  "a starter scores 0, and each task passes once it has been written") {
    for (const int number : chosenLabs()) {
        const lab::Lab lab = course.lab(number);
        const fs::path root = here / lab::twoDigits(number);
        REQUIRE(tool({"start", std::to_string(number), root}).status == 0);

        const Files answers = solved(number);
        int score = 0;
        for (const lab::Task& task : lab.tasks) {
            const std::string report = runIn(root, {"make", "check"}).output;
            INFO(report);
            CHECK_FALSE((contains(report, "FAIL") || contains(report, "warning:")));
            CHECK(contains(report, "Score: " + std::to_string(score) + "/"));
            CHECK(contains(report, "Next: write "));
            for (const lab::Body& body : task.bodies) {
                const std::string answer = *lab::fenced(answers.at(body.file), body.function);
                writeFile(root / body.file,
                          lab::withFenced(readFile(root / body.file), body.function, answer));
            }
            score += task.points;
        }
        const Ran last = runIn(root, {"make", "check"});
        CHECK_MESSAGE(last.status == 0, last.output);
        if (number > 0) {
            const Ran demo = runIn(root, {"make", "run"});
            CHECK_MESSAGE((demo.status == 0 && contains(demo.output, "The cure")), demo.output);
        }
        remove_all(root);
    }
}

/// A test that asserts nothing catches nothing, and nor does one that always fails.
void checkIdleCatchers(const lab::Grader& grader, const Files& solved) {
    const std::vector<lab::Task>& tasks = grader.lab().tasks;
    const auto task = std::ranges::find(tasks, lab::Task::Kind::Catch, &lab::Task::kind);
    if (task == tasks.end()) {
        return;
    }
    const lab::Body& body = task->bodies.front();
    const std::string& source = solved.at(body.file);
    const std::size_t at = source.find("TEST_CASE", source.find("// lab: begin"));
    const std::string head = source.substr(at, source.find('"', at) - at);
    const std::string tests = head + "\"idle\") {}\n" + head + "\"hopeless\") { CHECK(false); }\n";
    const TemporaryFolder folder;
    REQUIRE(grader.bench()
                .build(*task, {{body.file, lab::withFenced(source, body.function, tests)}},
                       folder.path(), 10min)
                .succeeded());
    const lab::Verdict verdict =
        grader.judge(*task, grader.bench().binaryIn(*task, folder.path()), 10min);
    CHECK(scoreOf(*task, verdict) == 0);
    const Lines story = splitLines(verdict.story);
    CHECK(std::ranges::count_if(story, [](const std::string& line) {
              return line.starts_with("Not caught: ");
          }) == verdict.open.total);
}

TEST_CASE_FIXTURE(ProofFixture,
                  "the reference scores full marks, and a blank loses its own points") {
    for (const int number : chosenLabs()) {
        const lab::Grader grader{course, number, sharedCache(), progress};
        const lab::Lab& lab = grader.lab();
        const auto scoreWithout = [&](const std::function<bool(const lab::Task&)>& blank) {
            const TemporaryFolder handIn;
            writeTree(handIn.path(), solvedExcept(lab, blank));
            return scoreOf(lab, grader.grade(handIn.path()).verdicts);
        };
        CAPTURE(number);
        CHECK(scoreWithout([](const lab::Task&) { return false; }) == lab.points());
        CHECK(scoreWithout([](const lab::Task&) { return true; }) == 0);
        for (const lab::Task& task : lab.tasks) {
            CAPTURE(task.id);
            CHECK(scoreWithout([&](const lab::Task& each) { return each.id == task.id; }) ==
                  lab.points() - task.points);
        }
        checkIdleCatchers(grader, solved(number));
    }
}

}  // namespace
}  // namespace eddy::testing
