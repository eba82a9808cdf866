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

        int score = 0;
        for (const lab::Task& task : lab.tasks) {
            const std::string report = runIn(root, {"make", "check"}).output;
            INFO(report);
            CHECK_FALSE((contains(report, "FAIL") || contains(report, "warning:")));
            CHECK(contains(report, "Score: " + std::to_string(score) + "/"));
            CHECK(contains(report, "Next: write " + task.bodies.front().function));
            for (const lab::Body& body : task.bodies) {
                const std::string answer =
                    *lab::fenced(solved(number).at(body.file), body.function);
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

TEST_CASE_FIXTURE(ProofFixture,
                  "the reference scores full marks, and a blank loses its own points") {
    for (const int number : chosenLabs()) {
        lab::Grader grader{course, number, sharedCache(), progress};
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
    }
}

}  // namespace
}  // namespace eddy::testing
