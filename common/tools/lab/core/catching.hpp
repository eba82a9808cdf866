#pragma once

#include "lab/core/judge.hpp"

namespace eddy::lab {

/// In a workspace, a line for each wrong version: what its users would see.
inline constexpr const char* kSymptomsFile = ".eddy/symptoms.txt";

/// Judges a Catch task. `binary` has the learner's tests, and every version of the code that they
/// test. A wrong version is caught if it fails a test that the right one passes.
Verdict runCatch(const Task& task, const TestBinary& binary, Duration time = kTestTime);

}  // namespace eddy::lab
