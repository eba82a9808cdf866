#pragma once

#include <functional>

#include "lab/core/verdict.hpp"
#include "lab/tool/bench.hpp"

namespace eddy::lab {

struct Grade {
    /// One for each task that has been graded so far, in order.
    std::vector<Verdict> verdicts;
    /// Why the submission was refused, if it was. Every task has then failed.
    std::string refusal;
    int edition = kFirstEdition;
    /// Whether the hand-in had no record, and fitted several editions.
    bool guessed = false;

    /// A zero, with its reason.
    static Grade refused(const Lab& lab, int edition, const std::string& reason);
};

/// Grades each task by itself, with the reference in place of the others.
class Grader {
public:
    /// Throws LabError unless the reference passes here, so that a broken machine fails nobody.
    Grader(const Course& course, int number, const fs::path& cache, std::ostream& progress);

    const Lab& lab() const noexcept { return lab_; }
    const Bench& bench() const noexcept { return bench_; }

    /// `soFar` hears of the grade after each task.
    Grade grade(
        const fs::path& submission,
        const std::function<void(const Grade&)>& soFar = [](const Grade&) {}) const;

    /// Tests what `bench().build` has made.
    Verdict judge(const Task& task, const TestBinary& binary, Duration time) const;

private:
    void requireEveryTestToCount() const;
    void requireSoundMachine();

    Verdict gradeTask(const Task& task, const Files& submitted, Duration time) const;
    void gradeStages(const Files& submitted, Grade& grade,
                     const std::function<void(const Grade&)>& soFar) const;
    Files inOwnFiles(const Task& task, const Files& submitted) const;
    std::optional<Files> inReferenceFiles(const Task& task, const Files& submitted) const;
    Verdict test(const Task& task, const Files& submitted, Duration time) const;

    int edition_;
    Lab lab_;
    Files reference_;
    Files starter_;
    Bench bench_;
    std::vector<TestCase> tests_;
};

}  // namespace eddy::lab
