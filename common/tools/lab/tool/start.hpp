#pragma once

#include <ostream>

#include "lab/core/workspace.hpp"
#include "lab/tool/course.hpp"

namespace eddy::lab {

struct StartOptions {
    /// Fill in the reference.
    bool solved = false;
    /// Add the GitHub Actions workflow.
    bool workflow = false;
    /// A workspace whose work on earlier chapters to build on.
    const Workspace* earlier = nullptr;
};

/// Makes a workspace at `folder`, which must be new or empty.
void startLab(const Course& course, int number, const fs::path& folder, const StartOptions& options,
              std::ostream& report);

/// Brings the course's files into `workspace`, and keeps every line that the learner wrote.
void updateLab(const Course& course, const Workspace& workspace, std::ostream& report);

/// Whether a path from a workspace's record, which anyone can edit, is safe to act on.
bool staysInside(const fs::path& path);

/// Removes a file of `workspace`, and the folders that this leaves empty.
void removeGiven(const Workspace& workspace, const fs::path& path);

inline constexpr const char* kWorkflowFile = ".github/workflows/check.yml";

/// Records that the workspace at `folder` has been given `files`, and gives it a built coach.
void finishWorkspace(const Course& course, const Lab& lab, const fs::path& folder,
                     const Files& files);

}  // namespace eddy::lab
