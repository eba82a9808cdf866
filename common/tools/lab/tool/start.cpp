#include "lab/tool/start.hpp"

#include <algorithm>

#include "lab/core/fences.hpp"
#include "lab/core/lab_error.hpp"
#include "lab/tool/carry.hpp"
#include "lab/tool/handed_out.hpp"
#include "lab/tool/kit.hpp"
#include "lab/tool/starter.hpp"

namespace eddy::lab {
namespace {

/// A part's state and its code go together, so a task is carried whole or not at all. In a lab of
/// format 1, each function stands by itself.
std::vector<std::vector<Body>> piecesOf(const Lab& lab, const Files& files) {
    std::vector<std::vector<Body>> pieces;
    for (const Task& task : lab.tasks) {
        bool isFirst = true;
        for (const Body& body : task.bodies) {
            if (!files.contains(body.file)) {
                continue;  // nothing builds on an extension
            }
            if (std::exchange(isFirst, false) || !body.stubs) {
                pieces.emplace_back();
            }
            pieces.back().push_back(body);
        }
    }
    return pieces;
}

/// Takes the learner's version of each task file of an earlier `lab`, with the course's code in
/// place of whatever is unfinished.
void carryOver(const Workspace& earlier, const Lab& lab, Files& files, std::ostream& report) {
    const Files given = files;
    for (const std::string& path : lab.taskFiles()) {
        if (const std::optional<std::string> own = earlier.read(path);
            own && files.contains(path)) {
            files[path] = *own;
        }
    }
    for (const std::vector<Body>& piece : piecesOf(lab, files)) {
        const auto isUnfinishedIn = [&piece](const Files& version) {
            return std::ranges::any_of(piece, [&version](const Body& body) {
                return hasTodo(fenced(version.at(body.file), body.function).value_or(""));
            });
        };
        if (!isUnfinishedIn(files)) {
            continue;
        }
        report << "You had not written " << piece.back().function;
        if (isUnfinishedIn(given)) {
            report << ", and its answer is not out. It is as you left it.\n";
            continue;
        }
        report << ", so it has the reference.\n";
        for (const Body& body : piece) {
            files[body.file] = withFenced(files[body.file], body.function,
                                          *fenced(given.at(body.file), body.function));
        }
    }
}

}  // namespace

void finishWorkspace(const Course& course, const Lab& lab, const fs::path& folder,
                     const Files& files) {
    Workspace::record(folder, {lab.folder, course.tool(), "", course.edition()}, files);
    Workspace{folder}.writeCompileCommands();
    create_directories(folder / "build");
    if (lab.project) {
        create_directories(folder / Project::kFolder);
    }
    copy_file(course.coach(), folder / "build/coach", fs::copy_options::overwrite_existing);
}

void startLab(const Course& course, int number, const fs::path& folder, const StartOptions& options,
              std::ostream& report) {
    if (exists(folder) && !(is_directory(folder) && is_empty(folder))) {
        throw LabError{folder.string() + " is already there, so it has been left as it is; " +
                       "name a new folder"};
    }
    const Lab lab = course.lab(number);
    if (options.solved && lab.project) {
        throw LabError{"a project has no published answer"};
    }
    Files solved = solvedKit(course, lab);
    solved.merge(handedOutChanges(course, lab));
    if (options.workflow) {
        solved[kWorkflowFile] = solved.at(".eddy/check.yml");
    }
    const Files starter = starterOf(lab, solved);

    Files files = options.solved ? solved : starter;
    if (options.earlier != nullptr && options.earlier->origin().edition == course.edition()) {
        for (int each = 1; each <= options.earlier->origin().labNumber(); ++each) {
            carryOver(*options.earlier, course.lab(each), files, report);
        }
    } else if (options.earlier != nullptr) {
        files = carryAcrossEditions(*options.earlier, course, number, files, report);
        report
            << "Your earlier work is of edition " << options.earlier->origin().edition
            << ", and stays where it is. The course's code stands in for what was not carried.\n";
    }
    for (const auto& [path, text] : files) {
        writeFile(folder / path, text);
    }
    finishWorkspace(course, lab, folder, starter);
    report << lab.heading() << ", is in " << folder.string() << "\nIt is of edition "
           << course.edition() << "."
           << "\nNext: go there, read README.md and run `make check`.\n";
}

}  // namespace eddy::lab
