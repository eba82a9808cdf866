#pragma once

// From a built binary to a task's verdict. The coach and the grader judge alike.

#include "lab/core/test_binary.hpp"
#include "lab/core/verdict.hpp"

namespace eddy::lab {

/// How long one task's tests may run in all. Each of their own waits gives up after 10 s.
inline constexpr std::chrono::seconds kTestTime{90};

/// Those of `all` that are in the task's suites.
std::vector<TestCase> testsOf(const Task& task, std::vector<TestCase> all);

/// Runs each test in a process of its own, so that a crash or a hang costs only that one.
std::vector<Outcome> runEach(const TestBinary& binary, const std::vector<TestCase>& tests,
                             Duration time);

/// What `outcomes`, one for each of `tests`, make of a task.
Verdict verdictOn(const Task& task, const TestBinary& binary, const std::vector<TestCase>& tests,
                  const std::vector<Outcome>& outcomes);

/// Judges any task but a Catch.
Verdict runTests(const Lab& lab, const Task& task, const TestBinary& binary,
                 const std::vector<TestCase>& tests, Duration time = kTestTime);

}  // namespace eddy::lab
