#include "lab/core/judge.hpp"

#include <algorithm>

namespace eddy::lab {
namespace {

using namespace std::chrono_literals;
using Status = Verdict::Status;

/// Longer than any wait in a test, so that the test can say what it was waiting for.
constexpr Duration kCaseTime = 25s;
/// A test that fails after this long has hung.
constexpr Duration kHangTime = 8s;
constexpr int kMostHangs = 2;
constexpr int kMostStories = 2;

/// Ample for a test that does not hang. A server has to start, and may be watched at rest.
Duration glanceAt(const TestBinary& binary, const TestCase& test) {
    return std::max<Duration>(binary.server.empty() ? 1s : 3s, 5 * test.usual);
}

Verdict unfinished(const Task& task, const std::string& todo) {
    return {todo == task.id ? Status::Todo : Status::Blocked, todo};
}

Verdict allOrNothing(const Task& task, const TestBinary& binary, const std::vector<TestCase>& tests,
                     Duration time) {
    const Outcome outcome = binary.run(tests, std::min<Duration>(time, 40s));
    if (outcome.passed) {
        return {Status::Pass};
    }
    return outcome.todo.empty() ? Verdict{.story = binary.story(outcome)}
                                : unfinished(task, outcome.todo);
}

}  // namespace

std::vector<TestCase> testsOf(const Task& task, std::vector<TestCase> all) {
    std::erase_if(all, [&task](const TestCase& test) {
        return std::ranges::count(task.tests, test.suite) == 0;
    });
    return all;
}

// There is no time to sit out every hang. So each test first gets a moment, in which all that do
// not hang earn their share, and only then do the slow ones get their full time.
std::vector<Outcome> runEach(const TestBinary& binary, const std::vector<TestCase>& tests,
                             Duration time) {
    const TimePoint deadline = std::chrono::steady_clock::now() + time;
    const auto timeLeft = [deadline] { return deadline - std::chrono::steady_clock::now(); };
    std::vector<Outcome> outcomes;
    outcomes.reserve(tests.size());
    for (const TestCase& test : tests) {
        outcomes.push_back(binary.run({test}, std::min(glanceAt(binary, test), timeLeft())));
    }
    int hangs = 0;
    for (std::size_t i = 0; i < tests.size() && hangs < kMostHangs && timeLeft() > 0s; ++i) {
        if (outcomes[i].ending.ranOut) {
            outcomes[i] = binary.run({tests[i]}, std::min(kCaseTime, timeLeft()));
            hangs += !outcomes[i].passed && outcomes[i].ending.took >= kHangTime ? 1 : 0;
        }
    }
    return outcomes;
}

Verdict verdictOn(const Task& task, const TestBinary& binary, const std::vector<TestCase>& tests,
                  const std::vector<Outcome>& outcomes) {
    Verdict verdict{Status::Pass};
    std::string todo;
    int failures = 0;
    for (std::size_t i = 0; i < tests.size(); ++i) {
        Tally& tally = tests[i].isHidden() ? verdict.hidden : verdict.open;
        ++tally.total;
        const std::string name = excerpt(tests[i].name, 1);
        if (outcomes[i].passed) {
            ++tally.passed;
        } else if (!outcomes[i].todo.empty()) {
            todo = todo.empty() ? outcomes[i].todo : todo;
        } else if (tests[i].isHidden()) {
            verdict.hiddenStory += "A hidden test failed: " + name;
        } else if (++failures <= kMostStories) {
            verdict.story += binary.story(outcomes[i]) + "\n";
        } else {
            verdict.story += "This fails too: " + name;
        }
    }
    if (tests.empty()) {
        return {.story = "No test is in its suites.\n"};
    }
    if (failures > 0 || !verdict.hiddenStory.empty()) {
        verdict.status = Status::Fail;
    } else if (!todo.empty()) {
        verdict.status = unfinished(task, todo).status;
        verdict.blocker = todo;
    }
    return verdict;
}

Verdict runTests(const Lab& lab, const Task& task, const TestBinary& binary,
                 const std::vector<TestCase>& tests, Duration time) {
    return lab.partialCredit || tests.empty()
               ? verdictOn(task, binary, tests, runEach(binary, tests, time))
               : allOrNothing(task, binary, tests, time);
}

}  // namespace eddy::lab
