#include <algorithm>
#include <iostream>

#include "lab/coach/coach.hpp"
#include "lab/core/fences.hpp"
#include "lab/core/verdict.hpp"

namespace eddy::lab {
namespace {

using Status = Verdict::Status;

Verdict judge(const Workspace& workspace, const Lab& lab, const Task& task,
              const std::vector<Verdict>& earlier) {
    for (std::size_t i = 0; i < earlier.size(); ++i) {
        if (!earlier[i].passed() && std::ranges::count(task.needs, lab.tasks[i].id) > 0) {
            return {Status::Blocked, lab.tasks[i].id};
        }
    }
    if (firstStub(workspace, task) != nullptr) {
        return {Status::Todo};
    }
    return runTests(task, {workspace.root() / "build/lab-tests", workspace.root()});
}

/// Such as "isSpinning, at src/spin_detector.cpp:7".
std::string placeOf(const Workspace& workspace, const Body& body) {
    const std::vector<std::string> lines = splitLines(workspace.read(body.file).value_or(""));
    const auto fence = std::ranges::find_if(lines, [&body](const std::string& line) {
        return fenceNames(line) == std::vector{body.function};
    });
    return body.function + ", at " + body.file +
           (fence == lines.end() ? "" : ":" + std::to_string(fence - lines.begin() + 1));
}

std::string nextStep(const Workspace& workspace, const Task& task, const Verdict& verdict) {
    if (const Body* stub = firstStub(workspace, task)) {
        return "write " + placeOf(workspace, *stub);
    }
    if (verdict.status == Status::Fail) {
        return "mend the task '" + task.id + "', which starts with " +
               placeOf(workspace, task.bodies.front());
    }
    return "a test reached an EDDY_TODO of the task '" + verdict.blocker + "'; replace it";
}

}  // namespace

const Body* firstStub(const Workspace& workspace, const Task& task) {
    const auto found = std::ranges::find_if(task.bodies, [&workspace](const Body& body) {
        return isStub(fenced(workspace.read(body.file).value_or(""), body.function).value_or(""));
    });
    return found == task.bodies.end() ? nullptr : &*found;
}

int check(const Workspace& workspace) {
    workspace.writeCompileCommands();
    const Lab lab = workspace.lab();
    std::vector<Verdict> verdicts;
    for (const Task& task : lab.tasks) {
        verdicts.push_back(judge(workspace, lab, task, verdicts));
        if (verdicts.back().status == Status::Fail) {
            std::cout << "FAIL " << task.id << "\n"
                      << prefixed("  ", verdicts.back().story) << "\n"
                      << std::flush;
        }
    }
    std::cout << scoreTable(lab, verdicts);

    const auto open = std::ranges::find_if_not(verdicts, &Verdict::passed);
    if (open == verdicts.end()) {
        noteCurrentTask(workspace, "");
        std::cout << "Next: " << (lab.number > 0 ? "`make run` plays the demo on your code. " : "")
                  << "`make submit` makes the hand-in, and `make next` starts any next lab.\n";
        return EXIT_SUCCESS;
    }
    const Task& task = lab.tasks.at(static_cast<std::size_t>(open - verdicts.begin()));
    noteCurrentTask(workspace, task.id);
    std::cout << "Next: " << nextStep(workspace, task, *open) << " (`make hint` helps)\n";
    return EXIT_FAILURE;
}

}  // namespace eddy::lab
