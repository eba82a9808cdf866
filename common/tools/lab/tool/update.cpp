#include <algorithm>

#include "lab/core/fences.hpp"
#include "lab/tool/change_edition.hpp"
#include "lab/tool/handed_out.hpp"
#include "lab/tool/kit.hpp"
#include "lab/tool/shape.hpp"
#include "lab/tool/start.hpp"
#include "lab/tool/starter.hpp"

namespace eddy::lab {
namespace {

/// The course's new file with the learner's bodies in it, if that loses nothing of theirs.
std::optional<std::string> merged(const std::string& own, const Given& was, std::string fresh) {
    if (Given::of(own).frame != was.frame) {
        return std::nullopt;
    }
    for (const std::string& function : fenceNames(own)) {
        const std::optional<std::string> body = fenced(own, function);
        if (!body || !fenced(fresh, function)) {
            return std::nullopt;
        }
        fresh = withFenced(fresh, function, *body);
    }
    return fresh;
}

/// Returns what to tell the learner, if anything changed.
std::optional<std::string> updateFile(const Workspace& workspace, const std::string& path,
                                      const Given& was, const std::string& fresh) {
    const std::optional<std::string> own = workspace.read(path);
    if (own && (*own == normalized(fresh) || Given::of(fresh).whole == was.whole)) {
        return std::nullopt;
    }
    if (!own || Given::of(*own).whole == was.whole) {
        writeFile(workspace.root() / path, fresh);
        return "updated  " + path;
    }
    if (const std::optional<std::string> both = merged(*own, was, fresh)) {
        writeFile(workspace.root() / path, *both);
        return "merged   " + path;
    }
    writeFile(workspace.root() / (path + ".new"), fresh);
    return "kept     " + path +
           ": you and the course both changed it; the course's is beside it, as .new";
}

/// Within an edition a file keeps its place and its purpose, so each is updated by itself.
void updateFiles(const Workspace& workspace, const Files& files, std::ostream& report) {
    std::map<std::string, Given> given = workspace.given();
    std::vector<std::string> changes;
    for (const auto& [path, fresh] : files) {
        if (const auto change = updateFile(workspace, path, given[path], fresh)) {
            changes.push_back(*change);
        }
    }
    for (const auto& [path, was] : given) {
        const std::optional<std::string> own = workspace.read(path);
        if (!files.contains(path) && staysInside(path) && own &&
            Given::of(*own).whole == was.whole) {
            removeGiven(workspace, path);
            changes.push_back("removed  " + path);
        }
    }
    report << prefixed("",
                       changes.empty() ? "The workspace is up to date." : joined(changes, "\n"));
}

}  // namespace

bool staysInside(const fs::path& path) {
    return path.is_relative() && std::ranges::count(path, "..") == 0;
}

void removeGiven(const Workspace& workspace, const fs::path& path) {
    fs::remove(workspace.root() / path);
    const fs::path parent = path.parent_path();
    if (!parent.empty() && is_empty(workspace.root() / parent)) {
        removeGiven(workspace, parent);
    }
}

void updateLab(const Course& course, const Workspace& workspace, std::ostream& report) {
    const Lab lab = course.lab(course.labNumber(twoDigits(workspace.origin().labNumber())));
    Files files = starterOf(lab, solvedKit(course, lab));
    files.merge(handedOutChanges(course, lab));
    if (workspace.given().contains(kWorkflowFile)) {
        files[kWorkflowFile] = files.at(".eddy/check.yml");
    }
    std::vector<std::string> summary = shapeChanges(workspace, lab, files);
    if (course.edition() == workspace.origin().edition) {
        updateFiles(workspace, files, report);
    } else {
        changeEdition(course, workspace, files, report);
        if (summary.empty()) {
            summary.emplace_back("No task changed shape.");
        }
        summary.push_back("The workspace has moved from edition " +
                          std::to_string(workspace.origin().edition) + " to edition " +
                          std::to_string(course.edition()) +
                          ". Run `make check` before you hand it in.");
    }
    finishWorkspace(course, lab, workspace.root(), files);
    report << prefixed("", joined(summary, "\n"));
}

}  // namespace eddy::lab
