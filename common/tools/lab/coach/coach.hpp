#pragma once

// The commands behind a workspace's Makefile. Each returns an exit status.

#include "lab/core/workspace.hpp"

namespace eddy::lab {

/// Runs the built tests, and says how each task stands and what to do next.
int check(const Workspace& workspace);

/// With no `taskId`, these are for the task that the last check pointed to.
int hint(const Workspace& workspace, const std::string& taskId);
int solution(const Workspace& workspace, const std::string& taskId);

int submit(const Workspace& workspace);

/// Notes which task the learner is at, for `hint` and `solution`. Empty means that all have passed.
void noteCurrentTask(const Workspace& workspace, const std::string& taskId);

/// The first of a task's fences that still has an EDDY_TODO, or null.
const Body* firstStub(const Workspace& workspace, const Task& task);

}  // namespace eddy::lab
