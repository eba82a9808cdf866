#pragma once

#include <string>
#include <vector>

#include "lab/core/confined.hpp"

namespace eddy::lab {

struct TestCase {
    std::string name;
    std::string suite;
    std::string file;
    /// How long it takes on the reference, if that is known.
    Duration usual{};

    bool isHidden() const { return contains(file, "/hidden/"); }
};

/// How one process of tests ended.
struct Outcome {
    bool passed = false;
    /// The task whose EDDY_TODO it reached, if it did.
    std::string todo;
    Ending ending;
};

/// A lab's tests, built with `workspace/test_main.cpp`.
struct TestBinary {
    fs::path path;
    /// Where the tests' sources are, by their paths in a workspace.
    fs::path sources;
    /// For a project, the program that they test.
    fs::path server;
    /// Whether the code is someone else's.
    bool stranger = false;

    /// Throws LabError, with the story, if the program cannot even say.
    std::vector<TestCase> list() const;

    /// Runs `tests` in one process, as far as the first failure. A `fault` other than 0 picks that
    /// wrong version.
    Outcome run(const std::vector<TestCase>& tests, Duration time, int fault = 0) const;

    /// Retells a run that did not pass.
    std::string story(const Outcome& outcome) const;
};

}  // namespace eddy::lab
