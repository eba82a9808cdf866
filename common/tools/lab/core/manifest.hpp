#pragma once

#include <optional>
#include <set>

#include "lab/core/text.hpp"

namespace eddy::lab {

/// The body of one function, which the learner writes.
struct Body {
    std::string function;
    /// From the top of the course, or of a workspace.
    std::string file;
    std::string contract;
    /// Where the manifest names it.
    std::string place;
};

struct Task {
    std::string id;
    std::string title;
    int points = 0;
    double hours = 0;
    /// The earlier tasks whose code its tests run.
    std::vector<std::string> needs;
    /// The names of doctest suites.
    std::vector<std::string> tests;
    std::vector<std::string> hints;
    std::vector<Body> bodies;
};

/// What a `lab.toml` says.
struct Lab {
    int number = 0;
    /// Such as "chapters/03-spin-rebuild".
    std::string folder;
    std::string title;
    bool solutions = true;
    std::vector<Task> tasks;
    std::string extension;
    std::vector<std::string> questions;

    int points() const;
    std::set<std::string> taskFiles() const;
    /// Such as "lab-03.zip".
    std::string handInName() const { return "lab-" + twoDigits(number) + ".zip"; }
    /// Throws LabError, naming the tasks that there are.
    const Task& task(const std::string& id) const;
};

/// Reads a manifest and then, if that file exists, an instructor's changes to it.
Lab readLab(const std::string& folder, const fs::path& manifest, const fs::path& overrides);

}  // namespace eddy::lab
