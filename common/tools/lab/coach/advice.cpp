// Hints and solutions. What has been shown is noted under build/, and costs no points.

#include <iostream>

#include "lab/coach/coach.hpp"
#include "lab/core/lab_error.hpp"

namespace eddy::lab {
namespace {

constexpr const char* kCurrentFile = "build/progress/current";

const Task& chosenTask(const Workspace& workspace, const Lab& lab, const std::string& taskId) {
    if (!taskId.empty()) {
        return lab.task(taskId);
    }
    if (const std::optional<std::string> current = workspace.read(kCurrentFile)) {
        if (trimmed(*current).empty()) {
            throw LabError{"every task has passed; name one, as in TASK=" + lab.tasks.front().id};
        }
        return lab.task(std::string{trimmed(*current)});
    }
    for (const Task& task : lab.tasks) {
        if (firstStub(workspace, task) != nullptr) {
            return task;
        }
    }
    return lab.tasks.front();
}

}  // namespace

void noteCurrentTask(const Workspace& workspace, const std::string& taskId) {
    writeFile(workspace.root() / kCurrentFile, taskId);
}

int hint(const Workspace& workspace, const std::string& taskId) {
    const Lab lab = workspace.lab();
    const Task& task = chosenTask(workspace, lab, taskId);
    const std::string tally = "build/progress/hints-" + task.id;  // a line for each hint shown
    const std::size_t shown =
        std::min(splitLines(workspace.read(tally).value_or("")).size() + 1, task.hints.size());
    writeFile(workspace.root() / tally, std::string(shown, '\n'));

    for (std::size_t i = 0; i < shown; ++i) {
        std::cout << "Hint " << i + 1 << " of " << task.hints.size() << " for '" << task.id
                  << "':\n"
                  << prefixed("  ", task.hints[i]) << "\n";
    }
    if (shown < task.hints.size()) {
        std::cout << "`make hint` again gives another.\n";
    } else {
        std::cout << "There are no more hints."
                  << (lab.solutions && task.kind == Task::Kind::Build
                          ? " `make solution` shows the reference.\n"
                          : "\n");
    }
    return EXIT_SUCCESS;
}

int solution(const Workspace& workspace, const std::string& taskId) {
    const Lab lab = workspace.lab();
    if (!lab.solutions) {
        throw LabError{"your instructor has turned solutions off for this lab"};
    }
    const Task& task = chosenTask(workspace, lab, taskId);
    if (task.kind != Task::Kind::Build) {
        throw LabError{"the task '" + task.id + "' has no published answer; `make hint` helps"};
    }
    std::cout << readFile(workspace.root() / ".eddy/solutions" / (task.id + ".txt"));
    return EXIT_SUCCESS;
}

}  // namespace eddy::lab
