#include "lab/tool/start.hpp"

#include "lab/core/fences.hpp"
#include "lab/core/lab_error.hpp"
#include "lab/tool/carry.hpp"
#include "lab/tool/kit.hpp"

namespace eddy::lab {
namespace {

/// Takes the learner's version of each earlier task file, with the reference in any stub.
void carryOver(const Workspace& earlier, Files& files, std::ostream& report) {
    for (auto& [path, reference] : files) {
        std::optional<std::string> own = earlier.read(path);
        if (!own || !path.starts_with("chapters/") || fenceNames(reference).empty()) {
            continue;
        }
        for (const std::string& function : fenceNames(reference)) {
            if (isStub(fenced(*own, function).value_or(""))) {
                own = withFenced(*own, function, fenced(reference, function).value_or(""));
                report << "You had not written " << function << ", so it has the reference.\n";
            }
        }
        reference = *own;
    }
}

}  // namespace

void finishWorkspace(const Course& course, const Lab& lab, const fs::path& folder,
                     const Files& files) {
    Workspace::record(
        folder, {lab.folder, course.tool(), course.overrides().root(), course.edition()}, files);
    Workspace{folder}.writeCompileCommands();
    create_directories(folder / "build");
    copy_file(course.coach(), folder / "build/coach", fs::copy_options::overwrite_existing);
}

void startLab(const Course& course, int number, const fs::path& folder, const StartOptions& options,
              std::ostream& report) {
    if (exists(folder) && !(is_directory(folder) && is_empty(folder))) {
        throw LabError{folder.string() + " is already there, so it has been left as it is; " +
                       "name a new folder"};
    }
    const Lab lab = course.lab(number);
    Files solved = solvedKit(course, lab);
    if (options.workflow) {
        solved[kWorkflowFile] = solved.at(".eddy/check.yml");
    }
    const Files starter = starterOf(lab, solved);

    Files files = options.solved ? solved : starter;
    if (options.earlier != nullptr && options.earlier->origin().edition == course.edition()) {
        carryOver(*options.earlier, files, report);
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
    report << "Lab " << twoDigits(number) << ", " << lab.title << ", is in " << folder.string()
           << "\nIt is of edition " << course.edition() << "."
           << "\nNext: go there, read README.md and run `make check`.\n";
}

}  // namespace eddy::lab
