#include <iostream>

#include "lab/coach/coach.hpp"
#include "lab/core/fences.hpp"
#include "lab/core/lab_error.hpp"
#include "process/process.hpp"

namespace eddy::lab {
namespace {

/// Given sources that have changed, and new ones, other than the task files.
std::set<std::string> ignoredEdits(const Workspace& workspace, const Lab& lab) {
    const std::map<std::string, Given> given = workspace.given();
    std::set<std::string> edits;
    for (const auto& [path, was] : given) {
        if (Given::of(workspace.read(path).value_or("")).whole != was.whole) {
            edits.insert(path);
        }
    }
    for (const char* folder : {"chapters", "common"}) {
        for (const auto& item : fs::recursive_directory_iterator{workspace.root() / folder}) {
            const std::string path = item.path().lexically_relative(workspace.root());
            if (path.ends_with("pp") && !given.contains(path)) {
                edits.insert(path);
            }
        }
    }
    std::erase_if(edits,
                  [&lab](const std::string& path) { return lab.taskFiles().contains(path); });
    return edits;
}

void warnOfTasks(const Workspace& workspace, const Lab& lab) {
    for (const Task& task : lab.tasks) {
        if (firstStub(workspace, task) != nullptr) {
            std::cout << "The task '" << task.id << "' still has an EDDY_TODO.\n";
        }
        for (const Body& body : task.bodies) {
            if (!fenced(workspace.read(body.file).value_or(""), body.function)) {
                std::cout << "The two `// lab:` comments of " << body.function
                          << " are not both in " << body.file
                          << ". Without them, a mistake there can cost other tasks.\n";
            }
        }
    }
}

/// An update may have left a task unwritten that passed before it.
void mentionKeptHandIns(const Workspace& workspace, const Lab& lab) {
    if (!is_directory(workspace.root() / kKeptFolder)) {
        return;
    }
    for (const auto& item : fs::directory_iterator{workspace.root() / kKeptFolder}) {
        if (const fs::path zip = item.path() / lab.handInName(); exists(zip)) {
            std::cout << "Your work from before an update is in "
                      << zip.lexically_relative(workspace.root()).string()
                      << ". If more tasks passed then, hand that in instead.\n";
        }
    }
}

}  // namespace

int submit(const Workspace& workspace) {
    const Lab lab = workspace.lab();
    const std::string zip = lab.handInName();
    // CMake, so that a workspace needs no library that is more than headers.
    support::Command pack{
        .words = {"cmake", "-E", "tar", "cf", zip, "--format=zip", EditionRecord::kFile},
        .directory = workspace.root(),
        .mergeErrors = true};
    const std::set<std::string> files = workspace.ownFiles();
    if (files.empty()) {
        throw LabError{"there is nothing in src/ to hand in"};
    }
    for (const std::string& file : files) {
        if (!workspace.read(file)) {
            throw LabError{file + " is missing; `make update` brings back its starter"};
        }
        pack.words.push_back(file);
    }
    if (const support::Process packing{pack}; packing.wait(std::chrono::minutes{1}) != 0) {
        throw LabError{"cannot make " + zip + ": " + packing.output()};
    }

    warnOfTasks(workspace, lab);
    if (const std::set<std::string> edits = ignoredEdits(workspace, lab); !edits.empty()) {
        std::cout
            << "Grading uses the course's own files in place of these, which you have changed "
               "or added:\n"
            << prefixed("  ", joined({edits.begin(), edits.end()}, "\n"));
    }
    std::cout << "Hand in " << zip << ". It holds:\n";
    for (const std::string& file : files) {
        std::cout << "  " << file << "\n";
    }
    std::cout << "  " << EditionRecord::kFile << ", which says that this is edition "
              << workspace.origin().edition << "\n";
    mentionKeptHandIns(workspace, lab);
    return EXIT_SUCCESS;
}

}  // namespace eddy::lab
