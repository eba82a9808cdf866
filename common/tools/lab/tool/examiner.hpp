#pragma once

#include "lab/tool/grader.hpp"
#include "lab/tool/lab_editions.hpp"

namespace eddy::lab {

/// Gives each hand-in to the grader of its own edition.
class Examiner {
public:
    Examiner(LabEditions editions, fs::path cache, std::ostream& progress)
        : editions_{std::move(editions)}, cache_{std::move(cache)}, progress_{progress} {}

    const LabEditions& editions() const noexcept { return editions_; }
    const Lab& labOf(const Grade& grade) const { return editions_.at(grade.edition).lab; }

    /// Whether the instructor's changes let hand-ins of `edition` be graded.
    bool accepts(int edition) const;

    /// Builds and tests the edition's reference, the first time. Throws LabError if that fails.
    Grader& graderOf(int edition);

    /// The same for each edition that `submission` may be of.
    void prepareFor(const fs::path& submission);

    /// `soFar` hears of the grade after each task. A reference that fails is an error, and no
    /// grade.
    Grade grade(
        const fs::path& submission,
        const std::function<void(const Grade&)>& soFar = [](const Grade&) {});

    /// A zero, with its reason.
    Grade refused(const std::string& reason) const;

private:
    /// Throws LabError only if a reference fails. `refusal` says why there are none.
    std::vector<Grader*> gradersFor(const fs::path& submission, std::string& refusal);
    std::size_t functionsPassed(const Grade& grade) const;

    LabEditions editions_;
    fs::path cache_;
    std::ostream& progress_;
    std::map<int, Grader> graders_;
};

}  // namespace eddy::lab
