#include "lab/tool/grader.hpp"

#include <algorithm>

#include "lab/core/fences.hpp"
#include "lab/core/lab_error.hpp"
#include "lab/tool/submission.hpp"

namespace eddy::lab {
namespace {

/// For compiling and running together. Six tasks that all hang take 7 minutes.
constexpr std::chrono::seconds kTaskTime{70};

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
      bench_{course, lab_, cache, progress} {
    for (const Task& task : lab_.tasks) {
        if (const Verdict verdict = bench_.runReference(task); !verdict.passed()) {
            throw LabError{"the reference fails the task '" + task.id +
                           "' (suites: " + joined(task.tests, ", ") +
                           "), so nothing was graded.\n" + verdict.story};
        }
    }
}

Grade Grader::grade(const fs::path& submission, const std::function<void(const Grade&)>& soFar) {
    Files submitted;
    try {
        submitted = readSubmission(lab_, submission);
    } catch (const std::runtime_error& error) {
        return Grade::refused(lab_, edition_, error.what());
    }
    Grade grade{.edition = edition_};
    for (const Task& task : lab_.tasks) {
        soFar(grade);
        grade.verdicts.push_back(gradeTask(task, submitted));
    }
    return grade;
}

Verdict Grader::gradeTask(const Task& task, const Files& submitted) {
    for (const Body& body : task.bodies) {
        if (!submitted.contains(body.file)) {
            return {.story = body.file + " was not handed in.\n"};
        }
    }
    const std::pair key{task.id, inOwnFiles(task, submitted)};
    if (!known_.contains(key)) {
        known_[key] = test(task, submitted);
    }
    return known_.at(key);
}

/// The learner's files, with their helpers and includes, and with the reference in other tasks.
Files Grader::inOwnFiles(const Task& task, const Files& submitted) const {
    Files files;
    for (const Body& body : task.bodies) {
        files[body.file] = submitted.at(body.file);
    }
    for (const Task& other : lab_.tasks) {
        for (const Body& body : other.bodies) {
            if (other.id != task.id && files.contains(body.file)) {
                const std::string lines = *fenced(reference_.at(body.file), body.function);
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

Verdict Grader::test(const Task& task, const Files& submitted) const {
    const TimePoint deadline = std::chrono::steady_clock::now() + kTaskTime;
    const auto timeLeft = [deadline] { return deadline - std::chrono::steady_clock::now(); };
    const auto run = [&](const fs::path& folder) {
        return bench_.run(task, folder, std::min<Duration>(kTestTime, timeLeft()));
    };

    const support::TemporaryFolder first;
    const Ending built = bench_.build(inOwnFiles(task, submitted), first.path(), timeLeft());
    if (built.succeeded()) {
        return run(first.path());
    }
    const support::TemporaryFolder second;
    const std::optional<Files> bare = inReferenceFiles(task, submitted);
    if (bare && bench_.build(*bare, second.path(), timeLeft()).succeeded()) {
        return run(second.path());
    }
    return {.story = compileStory(built)};
}

}  // namespace eddy::lab
