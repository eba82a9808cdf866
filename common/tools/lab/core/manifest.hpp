#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lab/core/text.hpp"

namespace eddy::lab {

/// A fenced piece of one file, which the learner writes: a function's body, or a whole part.
struct Body {
    /// The fence's name.
    std::string function;
    /// From the top of the course, or of a workspace.
    std::string file;
    std::string contract;
    /// Where the manifest names it.
    std::string place;
    /// For a part, the functions of it that the starter has, as stubs. The rest is left out.
    std::optional<std::vector<std::string>> stubs;
};

struct Task {
    enum class Kind : std::uint8_t { Build, Extend, Catch, Stage };

    std::string id;
    std::string title;
    Kind kind = Kind::Build;
    int points = 0;
    double hours = 0;
    /// The earlier tasks whose code its tests run.
    std::vector<std::string> needs;
    /// The names of doctest suites.
    std::vector<std::string> tests;
    std::string contract;
    std::vector<std::string> hints;
    std::vector<Body> bodies;
    /// When Gradescope shows its result.
    std::string visibility = "visible";

    /// As a manifest writes it.
    std::string kindName() const;
};

/// What makes a lab a project: the learner writes a whole server, in `kFolder`.
struct Project {
    static constexpr const char* kFolder = "src";

    static bool isSource(const fs::path& file) {
        return file.extension() == ".cpp" || file.extension() == ".hpp" || file.extension() == ".h";
    }

    /// The chapter that it follows.
    int after = 0;
    /// Whether the server is built on the chapters up to that one.
    bool usesEddy = false;
};

/// What a `lab.toml` says.
struct Lab {
    int number = 0;
    /// Such as "chapters/03-spin-rebuild".
    std::string folder;
    std::string title;
    std::string brief;
    bool solutions = true;
    /// In a lab of format 1, a task gets all of its points or none.
    bool partialCredit = true;
    std::string hiddenVisibility = "after_due_date";
    std::optional<Project> project;
    std::vector<Task> tasks;
    std::string extension;
    std::vector<std::string> questions;

    int points() const;
    std::set<std::string> taskFiles() const;

    /// Such as "lab-03" or "project-socks5".
    std::string name() const;
    /// Such as "Lab 03: The spin and the rebuild".
    std::string heading() const;
    std::string handInName() const { return name() + ".zip"; }

    /// Throws LabError, naming the tasks that there are.
    const Task& task(const std::string& id) const;
};

/// Reads a manifest and then, if that file exists, an instructor's changes to it.
Lab readLab(const std::string& folder, const fs::path& manifest, const fs::path& overrides);

}  // namespace eddy::lab
