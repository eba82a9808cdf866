#pragma once

#include <cstdint>

#include "lab/core/confined.hpp"
#include "lab/core/manifest.hpp"

namespace eddy::lab {

/// How one task stands.
struct Verdict {
    enum class Status : std::uint8_t { Pass, Fail, Todo, Blocked };

    Status status = Status::Fail;
    /// For Blocked, the task in the way.
    std::string blocker;
    /// For Fail, the story of what went wrong.
    std::string story;

    bool passed() const noexcept { return status == Status::Pass; }
    /// "PASS", "FAIL", "TODO" or "BLOCKED BY" a task.
    std::string label() const;
};

/// A line for each task, and one for the score.
std::string scoreTable(const Lab& lab, const std::vector<Verdict>& verdicts);

int scoreOf(const Lab& lab, const std::vector<Verdict>& verdicts);

/// How long one task's tests may run. Each of their own waits gives up after 10 s.
inline constexpr std::chrono::seconds kTestTime{40};

struct TestRun {
    fs::path binary;
    /// Where the tests' sources are, by their paths in a workspace. A test whose source is not
    /// there is a hidden one, of which only the name is told.
    fs::path sources;
    Duration time = kTestTime;
    bool stranger = false;
};

/// Runs a task's tests as far as the first failure.
Verdict runTests(const Task& task, const TestRun& run);

}  // namespace eddy::lab
