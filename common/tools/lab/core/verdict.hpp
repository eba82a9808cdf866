#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lab/core/manifest.hpp"

namespace eddy::lab {

/// Tests that passed, or wrong versions that were caught.
struct Tally {
    int passed = 0;
    int total = 0;
};

/// How one task stands.
struct Verdict {
    enum class Status : std::uint8_t { Pass, Fail, Todo, Blocked };

    Status status = Status::Fail;
    /// For Blocked, the task in the way.
    std::string blocker;
    /// What went wrong.
    std::string story;

    /// These stay empty in a lab with no partial credit.
    Tally open;
    Tally hidden;
    std::string hiddenStory;

    /// Whether the code is the reference's, apart from its layout and comments.
    bool isReference = false;

    bool passed() const noexcept { return status == Status::Pass; }

    /// "PASS", "FAIL", "TODO" or "BLOCKED BY" a task.
    std::string label() const;
};

/// Every test has an equal share of the task's points, and the sum is rounded down.
int scoreOf(const Task& task, const Verdict& verdict);
int scoreOf(const Lab& lab, const std::vector<Verdict>& verdicts);

/// Such as "7 of 9 tests pass".
std::string tallyText(const Task& task, const Tally& tally);

/// A line for each task, and one for the score.
std::string scoreTable(const Lab& lab, const std::vector<Verdict>& verdicts);

}  // namespace eddy::lab
