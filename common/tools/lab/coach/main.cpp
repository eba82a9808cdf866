// What a workspace's Makefile runs. A workspace has its source, so that it needs no course.

#include <unistd.h>

#include <iostream>

#include "lab/coach/coach.hpp"
#include "lab/core/lab_error.hpp"

namespace eddy::lab {
namespace {

/// The course's `eddy-lab`, for the two commands that need it.
int printTool(const Workspace& workspace) {
    const fs::path& tool = workspace.origin().tool;
    if (::access(tool.c_str(), X_OK) != 0) {
        throw LabError{"this needs the course, and " + tool.string() +
                       " is not there; give its place, as in EDDY_LAB=../eddy/build/bin/eddy-lab"};
    }
    std::cout << tool.string();
    return EXIT_SUCCESS;
}

int run(const std::string& command, const std::string& taskId) {
    // The Makefile asks whether this binary runs on this machine, and reads workspace format 2.
    if (command == "ping-2") {
        return EXIT_SUCCESS;
    }
    const Workspace workspace{"."};
    if (command == "check") {
        return check(workspace);
    }
    if (command == "hint") {
        return hint(workspace, taskId);
    }
    if (command == "solution") {
        return solution(workspace, taskId);
    }
    if (command == "submit") {
        return submit(workspace);
    }
    if (command == "tool") {
        return printTool(workspace);
    }
    throw LabError{"run `make help` in a workspace"};
}

}  // namespace
}  // namespace eddy::lab

int main(int argc, char** argv) {
    try {
        return eddy::lab::run(argc > 1 ? argv[1] : "", argc > 2 ? argv[2] : "");
    } catch (const std::exception& error) {
        std::cerr << error.what() << "\n";
        return 2;
    }
}
