#pragma once

#include "lab/core/confined.hpp"

namespace eddy::lab {

/// Retells a run of the tests that did not pass: the test, its steps, what was expected, what
/// happened, and how to run it again. `workspace/test_main.cpp` prints the lines that this reads.
std::string failureStory(const Ending& ending, const fs::path& sources, const std::string& command);

/// A filter of doctest's that matches `name`.
std::string filterFor(std::string name);

}  // namespace eddy::lab
