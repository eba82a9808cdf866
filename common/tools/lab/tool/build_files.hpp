#pragma once

#include "lab/core/manifest.hpp"

namespace eddy::lab {

/// What a lab's programs are made of. `workspace/build.mk` describes each list.
struct Sources {
    std::vector<std::string> library;
    std::vector<std::string> subjects;
    std::vector<std::string> harness;
    std::vector<std::string> tests;
    std::vector<std::string> catchers;
    std::vector<std::string> demo;
    /// The files that each unit includes.
    std::map<std::string, std::vector<std::string>> units;

    Sources(const Lab& lab, const Files& kit);

    /// The files that the compiler is given through `source`, which may be a unit.
    std::vector<std::string> filesOf(const std::string& source) const;
    /// What a project's server is linked with.
    std::vector<std::string> serverLibrary(const Lab& lab) const;

private:
    void addToUnit(std::vector<std::string>& list, const std::string& name,
                   const std::string& path);
    void addOwn(const Lab& lab, const Files& kit, const std::string& path);
};

/// Whether `source` has one of the task's suites.
bool holdsTestsOf(const Task& task, const std::string& source);

/// Adds what `workspace/build.mk` needs to know about `files`: the include paths, <eddy/eddy.hpp>
/// and the lists of sources.
void addBuildFiles(const Lab& lab, Files& files);

}  // namespace eddy::lab
