#include "lab/tool/grader.hpp"

#include <algorithm>

#include "lab/core/catching.hpp"
#include "lab/core/fences.hpp"
#include "lab/core/lab_error.hpp"
#include "lab/tool/starter.hpp"
#include "lab/tool/submission.hpp"

namespace eddy::lab {
namespace {

using namespace std::chrono_literals;

/// For a whole hand-in. With the check of the machine, it fits in 8 minutes on half a core.
constexpr Duration kHandInTime = 7min;
/// What is kept back for each task that is still to come.
constexpr Duration kLeastTaskTime = 60s;

/// The time that is left of `length`.
class Countdown {
public:
    explicit Countdown(Duration length) : deadline_{std::chrono::steady_clock::now() + length} {}

    Duration left() const { return deadline_ - std::chrono::steady_clock::now(); }

    /// For the next of `tasks`, so that one which hangs cannot starve the rest.
    Duration shareOf(std::size_t tasks) const {
        const auto count = static_cast<Duration::rep>(tasks);
        return std::max(left() / count, left() - ((count - 1) * kLeastTaskTime));
    }

private:
    TimePoint deadline_;
};

/// Whether the task's fences hold the same code in both.
bool isSameCode(const Task& task, const Files& one, const Files& other) {
    return std::ranges::all_of(task.bodies, [&](const Body& body) {
        const std::optional<std::string> lines = fenced(one.at(body.file), body.function);
        return lines && bareCode(*lines) == bareCode(*fenced(other.at(body.file), body.function));
    });
}

std::string compileStory(const Ending& ending) {
    if (!ending.excess.empty()) {
        return "The compiler was stopped, since " + ending.excess + ".\n";
    }
    std::vector<std::string> lines = splitLines(ending.output);
    std::erase_if(lines, [](const std::string& line) { return line.starts_with("make:"); });
    return "It does not compile:\n" + prefixed("  ", excerpt(joined(lines, "\n"), 40));
}

/// `lines`, and then a directive that gives what follows the line numbers that it has in `source`.
std::string keepingLineNumbers(const std::string& source, const std::string& function,
                               const std::string& lines) {
    const std::string upToEnd = source.substr(0, source.find("// lab: end " + function));
    return lines + "#line " + std::to_string(std::ranges::count(upToEnd, '\n') + 1) + "\n";
}

}  // namespace

Grade Grade::refused(const Lab& lab, int edition, const std::string& reason) {
    return {std::vector<Verdict>(lab.tasks.size()), std::string{trimmed(excerpt(reason, 5))},
            edition};
}

Grader::Grader(const Course& course, int number, const fs::path& cache, std::ostream& progress)
    : edition_{course.edition()},
      lab_{course.lab(number)},
      reference_{course.chapter(number)},
      starter_{starterOf(lab_, reference_)},
      bench_{course, lab_, cache, progress},
      tests_{bench_.tests()} {
    requireEveryTestToCount();
    requireSoundMachine();
}

void Grader::requireEveryTestToCount() const {
    std::vector<std::string> suites;
    for (const Task& task : lab_.tasks) {
        for (const std::string& suite : task.tests) {
            if (std::ranges::count(tests_, suite, &TestCase::suite) == 0) {
                throw LabError{"the task '" + task.id + "' names the suite '" + suite +
                               "', which has no test"};
            }
            suites.push_back(suite);
        }
    }
    for (const TestCase& test : tests_) {
        if (test.isHidden() && std::ranges::count(suites, test.suite) == 0) {
            throw LabError{"the hidden test '" + test.name + "', in " +
                           fs::path{test.file}.filename().string() +
                           ", would never run: no task has its suite '" + test.suite +
                           "'. The suites are " + joined(suites, ", ")};
        }
    }
}

/// Compiles as a hand-in would be compiled, and runs the reference. A project has none.
void Grader::requireSoundMachine() {
    const Task& first = lab_.tasks.front();
    const std::string file = lab_.project ? "src/main.cpp" : first.bodies.back().file;
    const support::TemporaryFolder folder;
    const Ending built =
        bench_.build(first, {{file, lab_.project ? "int main() {}\n" : reference_.at(file)}},
                     folder.path(), kHandInTime);
    if (!built.succeeded()) {
        throw LabError{
            "the reference cannot be built as a hand-in would be, so nothing was graded.\n" +
            compileStory(built)};
    }
    for (const Task& task : lab_.project ? std::vector<Task>{} : lab_.tasks) {
        const TestBinary binary = bench_.referenceFor(task);
        const std::vector<TestCase> own = testsOf(task, tests_);
        const std::vector<Outcome> outcomes = runEach(binary, own, kTestTime);
        const Verdict verdict = task.kind == Task::Kind::Catch
                                    ? runCatch(task, binary)
                                    : verdictOn(task, binary, own, outcomes);
        if (!verdict.passed()) {
            throw LabError{"the reference fails the task '" + task.id +
                           "', so nothing was graded.\n" + verdict.story + verdict.hiddenStory};
        }
        for (std::size_t i = 0; i < own.size(); ++i) {
            std::ranges::find(tests_, own[i].name, &TestCase::name)->usual =
                outcomes[i].ending.took;
        }
    }
}

Grade Grader::grade(const fs::path& submission,
                    const std::function<void(const Grade&)>& soFar) const {
    Files submitted;
    try {
        submitted = readSubmission(lab_, submission);
    } catch (const std::runtime_error& error) {
        return Grade::refused(lab_, edition_, error.what());
    }
    Grade grade{.edition = edition_};
    if (lab_.project) {
        gradeStages(submitted, grade, soFar);
        return grade;
    }
    const Countdown time{kHandInTime};
    for (const Task& task : lab_.tasks) {
        soFar(grade);
        grade.verdicts.push_back(
            gradeTask(task, submitted, time.shareOf(lab_.tasks.size() - grade.verdicts.size())));
    }
    return grade;
}

void Grader::gradeStages(const Files& submitted, Grade& grade,
                         const std::function<void(const Grade&)>& soFar) const {
    const Countdown time{kHandInTime};
    const support::TemporaryFolder folder;
    soFar(grade);
    const Ending built =
        bench_.build(lab_.tasks.front(), submitted, folder.path(), kHandInTime / 2);
    for (const Task& stage : lab_.tasks) {
        const Duration share = time.shareOf(lab_.tasks.size() - grade.verdicts.size());
        grade.verdicts.push_back(
            built.succeeded()
                ? judge(stage, bench_.binaryIn(stage, folder.path()), share)
                : Verdict{.story = grade.verdicts.empty() ? compileStory(built) : ""});
        soFar(grade);
    }
}

Verdict Grader::judge(const Task& task, const TestBinary& binary, Duration time) const {
    time = std::min<Duration>(time, kTestTime);
    return task.kind == Task::Kind::Catch
               ? runCatch(task, binary, time)
               : runTests(lab_, task, binary, testsOf(task, tests_), time);
}

Verdict Grader::gradeTask(const Task& task, const Files& submitted, Duration time) const {
    for (const Body& body : task.bodies) {
        if (!submitted.contains(body.file)) {
            return {.story = body.file + " was not handed in.\n"};
        }
    }
    if (isSameCode(task, submitted, starter_)) {
        return {Verdict::Status::Todo};
    }
    Verdict verdict = test(task, submitted, time);
    verdict.isReference = isSameCode(task, submitted, reference_);
    return verdict;
}

/// The learner's files, with their helpers and includes, and with the reference in other tasks.
Files Grader::inOwnFiles(const Task& task, const Files& submitted) const {
    Files files;
    for (const Body& body : task.bodies) {
        files[body.file] = submitted.at(body.file);
    }
    for (const Task& other : lab_.tasks) {
        for (const Body& body : other.bodies) {
            const std::string lines = *fenced(reference_.at(body.file), body.function);
            if (other.id != task.id && files.contains(body.file) &&
                fenced(files[body.file], body.function) != lines) {
                files[body.file] =
                    withFenced(files[body.file], body.function,
                               keepingLineNumbers(submitted.at(body.file), body.function, lines));
            }
        }
    }
    return files;
}

/// Only the task's bodies, for when something else in the learner's files does not compile.
std::optional<Files> Grader::inReferenceFiles(const Task& task, const Files& submitted) const {
    Files files;
    for (const Body& body : task.bodies) {
        const std::optional<std::string> lines = fenced(submitted.at(body.file), body.function);
        if (!lines) {
            return std::nullopt;
        }
        files.try_emplace(body.file, reference_.at(body.file));
        files[body.file] = withFenced(files[body.file], body.function, *lines);
    }
    return files;
}

Verdict Grader::test(const Task& task, const Files& submitted, Duration time) const {
    const Countdown countdown{time};
    std::string story;
    for (std::optional<Files> files :
         {std::optional{inOwnFiles(task, submitted)}, inReferenceFiles(task, submitted)}) {
        if (!files) {
            continue;
        }
        std::erase_if(
            *files, [this](const auto& file) { return file.second == reference_.at(file.first); });
        const support::TemporaryFolder folder;
        const Ending built = bench_.build(task, *files, folder.path(), countdown.left());
        if (built.succeeded()) {
            return judge(task, bench_.binaryIn(task, folder.path()), countdown.left());
        }
        story = story.empty() ? compileStory(built) : story;
    }
    return {.story = story};
}

}  // namespace eddy::lab
