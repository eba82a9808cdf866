#pragma once

#include "lab/tool/course.hpp"
#include "lab/tool/submission.hpp"

namespace eddy::lab {

/// One lab in every edition that has it, and which of them a hand-in is for.
class LabEditions {
public:
    struct Edition {
        Course course;
        Lab lab;
        Files starter;
    };

    /// `assumed` is the edition of any hand-in that does not record its own.
    LabEditions(const Course& course, int number, std::optional<int> assumed);

    const std::map<int, Edition>& all() const noexcept { return editions_; }
    const Edition& at(int edition) const { return editions_.at(edition); }
    /// The edition that the class is on.
    const Edition& usual() const { return at(usual_); }

    /// The editions that a hand-in may be for, oldest first: one, unless it has no record and its
    /// files fit several. Throws LabError if the hand-in is refused.
    std::vector<int> candidatesFor(const fs::path& submission) const;

private:
    std::set<int> recordedIn(const Found& found) const;
    std::vector<int> bestFits(const Found& found) const;

    std::map<int, Edition> editions_;
    int usual_;
    std::optional<int> assumed_;
};

}  // namespace eddy::lab
