#include "lab/core/catching.hpp"

#include <algorithm>

#include "lab/core/lab_error.hpp"

namespace eddy::lab {
namespace {

using namespace std::chrono_literals;
using Status = Verdict::Status;

constexpr std::size_t kMostTests = 40;
/// For all of them together on the right version. They run about ten times.
constexpr Duration kMostTime = 20s;

/// The tests that pass on the right version, and how long they take together.
struct Sound {
    std::vector<TestCase> tests;
    Duration time{};

    /// A wrong version that makes them wait much longer than this has been caught.
    Duration limit() const { return std::max<Duration>(4s, 4 * time); }
};

Sound soundOf(const std::vector<TestCase>& tests, const std::vector<Outcome>& outcomes) {
    Sound sound;
    for (std::size_t i = 0; i < tests.size(); ++i) {
        if (outcomes[i].passed) {
            sound.tests.push_back(tests[i]);
            sound.time += outcomes[i].ending.took;
        }
    }
    return sound;
}

Verdict tryWrongVersions(const TestBinary& binary, const Sound& sound, TimePoint deadline) {
    Verdict verdict;
    for (const std::string& symptom : splitLines(readFile(binary.sources / kSymptomsFile))) {
        ++verdict.open.total;
        if (std::chrono::steady_clock::now() > deadline) {
            verdict.story += "Not tried, since the time ran out: " + symptom + "\n";
        } else if (binary.run(sound.tests, sound.limit(), verdict.open.total).passed) {
            verdict.story += "Not caught: " + symptom + "\n";
        } else {
            ++verdict.open.passed;
        }
    }
    return verdict;
}

/// Tests that fail at random, or only together, would seem to catch everything.
std::string whyUnsteady(const TestBinary& binary, const Sound& sound) {
    for (int round = 0; round < 3; ++round) {
        if (const Outcome outcome = binary.run(sound.tests, 2 * sound.limit()); !outcome.passed) {
            return "Each of your tests passed alone on the right version, but when they ran there "
                   "together one did not. So their failures prove nothing.\n" +
                   binary.story(outcome);
        }
    }
    return "";
}

Verdict judge(const Task& task, const TestBinary& binary, Duration time) {
    const TimePoint deadline = std::chrono::steady_clock::now() + time;
    const std::vector<TestCase> tests = binary.list();
    if (tests.empty()) {
        return {Status::Todo};
    }
    if (tests.size() > kMostTests) {
        return {.story = "There may be at most " + std::to_string(kMostTests) + " tests.\n"};
    }
    const std::vector<Outcome> outcomes = runEach(binary, tests, time);
    const Verdict onRight = verdictOn(task, binary, tests, outcomes);
    const Sound sound = soundOf(tests, outcomes);
    const std::string wrongTests =
        onRight.story.empty()
            ? ""
            : "A test that fails on the right version cancels one catch.\n" + onRight.story;
    if (sound.tests.empty() || onRight.status == Status::Blocked) {
        return {onRight.status, onRight.blocker, wrongTests};
    }
    if (sound.time > kMostTime) {
        return {.story = "Your tests take too long. Use the manual clock, and never sleep.\n"};
    }
    if (std::string story = whyUnsteady(binary, sound); !story.empty()) {
        return {.story = std::move(story)};
    }
    Verdict verdict = tryWrongVersions(binary, sound, deadline);
    verdict.story = wrongTests + verdict.story;
    verdict.open.passed =
        std::max(0, verdict.open.passed - (onRight.open.total - onRight.open.passed));
    verdict.status = verdict.open.passed == verdict.open.total ? Status::Pass : Status::Fail;
    return verdict;
}

}  // namespace

Verdict runCatch(const Task& task, const TestBinary& binary, Duration time) {
    try {
        return judge(task, binary, time);
    } catch (const LabError& error) {  // the learner's file ended the program before `main`
        return {.story = error.what()};
    }
}

}  // namespace eddy::lab
