#include <algorithm>
#include <iostream>

#include "lab/coach/coach.hpp"
#include "lab/core/catching.hpp"
#include "lab/core/fences.hpp"
#include "lab/core/lab_error.hpp"
#include "lab/core/verdict.hpp"
#include "process/process.hpp"

namespace eddy::lab {
namespace {

using Status = Verdict::Status;

/// With partial credit, a task that is partly right holds no other back.
bool blocks(const Lab& lab, const Verdict& needed) {
    return lab.partialCredit ? needed.status == Status::Todo || needed.status == Status::Blocked
                             : !needed.passed();
}

/// SERVER names a program of any kind to test in place of the project's own.
fs::path serverOf(const Workspace& workspace) {
    const fs::path named = support::environmentValue("SERVER");
    if (!named.empty() && !is_regular_file(named)) {
        throw LabError{"SERVER is " + named.string() + ", and there is no such program"};
    }
    return named.empty() ? workspace.root() / "build/server" : named;
}

Verdict test(const Workspace& workspace, const Lab& lab, const Task& task) {
    const fs::path& root = workspace.root();
    if (task.kind == Task::Kind::Catch) {
        return runCatch(task, {root / "build/catch-tests", root});
    }
    const TestBinary binary{root / "build/lab-tests", root, lab.project ? serverOf(workspace) : ""};
    if (lab.project ? !exists(binary.server)
                    : !lab.partialCredit && firstStub(workspace, task) != nullptr) {
        return {Status::Todo};
    }
    return runTests(lab, task, binary, testsOf(task, binary.list()));
}

Verdict judge(const Workspace& workspace, const Lab& lab, const Task& task,
              const std::vector<Verdict>& earlier) {
    std::string suspect;
    for (std::size_t i = 0; i < earlier.size(); ++i) {
        if (std::ranges::count(task.needs, lab.tasks[i].id) == 0 || earlier[i].passed()) {
            continue;
        }
        // A stage that fails throughout would only make the later ones wait.
        if (blocks(lab, earlier[i]) || (lab.project && earlier[i].open.passed == 0)) {
            return {Status::Blocked, lab.tasks[i].id};
        }
        suspect = lab.tasks[i].id;
    }
    Verdict verdict = test(workspace, lab, task);
    if (verdict.status == Status::Fail && !suspect.empty() && !lab.project) {
        verdict.story +=
            "These tests also run your '" + suspect + "', so the fault may be there.\n";
    }
    return verdict;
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
    const bool isTodo = verdict.status == Status::Todo;
    if (task.kind == Task::Kind::Stage) {
        return isTodo ? "write your server's `main`, in src/main.cpp"
                      : "pass the stage '" + task.id + "'";
    }
    if (task.kind == Task::Kind::Catch && verdict.status != Status::Blocked) {
        return (isTodo ? "write " : "sharpen ") + placeOf(workspace, task.bodies.front());
    }
    if (const Body* stub = firstStub(workspace, task); stub != nullptr && verdict.story.empty()) {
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
        return hasTodo(fenced(workspace.read(body.file).value_or(""), body.function).value_or(""));
    });
    return found == task.bodies.end() ? nullptr : &*found;
}

int check(const Workspace& workspace) {
    workspace.writeCompileCommands();
    const Lab lab = workspace.lab();
    std::vector<Verdict> verdicts;
    for (const Task& task : lab.tasks) {
        // Stages are taken in order, so a later one's story would only push the first off the
        // screen.
        const bool isWanted = !lab.project || std::ranges::all_of(verdicts, &Verdict::passed);
        verdicts.push_back(judge(workspace, lab, task, verdicts));
        if (isWanted && verdicts.back().status == Status::Fail) {
            std::cout << "FAIL " << task.id << "\n"
                      << prefixed("  ", trimmed(verdicts.back().story)) << "\n"
                      << std::flush;
        }
    }
    std::cout << scoreTable(lab, verdicts);

    const auto open = std::ranges::find_if_not(verdicts, &Verdict::passed);
    if (open == verdicts.end()) {
        noteCurrentTask(workspace, "");
        std::cout << "Next: "
                  << (lab.number > 0 && !lab.project ? "`make run` plays the demo on your code. "
                                                     : "")
                  << "`make submit` makes the hand-in"
                  << (lab.project ? ".\n" : ", and `make next` starts any next lab.\n");
        return EXIT_SUCCESS;
    }
    const Task& task = lab.tasks.at(static_cast<std::size_t>(open - verdicts.begin()));
    noteCurrentTask(workspace, task.id);
    std::cout << "Next: " << nextStep(workspace, task, *open) << " (`make hint` helps)\n";
    return EXIT_FAILURE;
}

}  // namespace eddy::lab
