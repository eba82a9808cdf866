#include "lab/tool/change_edition.hpp"

#include "lab/tool/carry.hpp"
#include "lab/tool/start.hpp"
#include "lab/tool/zip.hpp"

namespace eddy::lab {
namespace {

/// A folder that no earlier update has used.
fs::path newKeptFolder(const Workspace& workspace) {
    const std::string name = "edition-" + std::to_string(workspace.origin().edition);
    fs::path folder = fs::path{kKeptFolder} / name;
    for (int count = 2; exists(workspace.root() / folder); ++count) {
        folder.replace_filename(name + "." + std::to_string(count));
    }
    return folder;
}

/// What `make submit` would have made, so that no update can cost marks that were already earned.
void keepHandIn(const Workspace& workspace, const fs::path& folder, std::ostream& report) {
    const Lab lab = workspace.lab();
    const int edition = workspace.origin().edition;
    Files files{{EditionRecord::kFile, EditionRecord{edition, lab.number}.text()}};
    for (const std::string& path : workspace.ownFiles()) {
        if (const std::optional<std::string> own = workspace.read(path)) {
            files[path] = *own;
        }
    }
    create_directories(workspace.root() / folder);
    writeZip(workspace.root() / folder / lab.handInName(), files);
    report << "Your work as it stood is in " << (folder / lab.handInName()).string()
           << ". You can still hand that in: it is graded as edition " << edition << ".\n";
}

/// The suffix hides the copy from the compiler and the grader.
void keepFile(const Workspace& workspace, const std::string& path, const fs::path& folder,
              std::ostream& report) {
    const fs::path copy = folder / (path + ".txt");
    writeFile(workspace.root() / copy, readFile(workspace.root() / path));
    report << "Your " << path << " is kept as " << copy.string() << "\n";
}

}  // namespace

void changeEdition(const Course& course, const Workspace& workspace, const Files& starter,
                   std::ostream& report) {
    Files files =
        carryAcrossEditions(workspace, course, workspace.origin().labNumber(), starter, report);
    std::map<std::string, Given> given = workspace.given();
    for (const auto& [path, text] : starter) {
        given.try_emplace(path);  // a file of the learner's own may be in a new one's place
    }

    const fs::path kept = newKeptFolder(workspace);
    std::vector<std::string> outdated;
    for (const auto& [path, was] : given) {
        const std::optional<std::string> own = workspace.read(path);
        if (!own || !staysInside(path)) {
            continue;
        }
        // Their edit to such a file as .gitignore can stay. One to a source could break the build.
        if (!path.ends_with("pp") && files.contains(path) &&
            Given::of(files[path]).whole == was.whole) {
            files.erase(path);
            continue;
        }
        if (Given::of(*own).whole != was.whole) {
            keepFile(workspace, path, kept, report);
        }
        outdated.push_back(path);
    }
    keepHandIn(workspace, kept, report);

    for (const std::string& path : outdated) {
        if (!files.contains(path)) {
            removeGiven(workspace, path);
        }
    }
    for (const auto& [path, text] : files) {
        writeFile(workspace.root() / path, text);
    }
    for (const char* stale : {"build/objects", "build/progress"}) {
        remove_all(workspace.root() / stale);
    }
}

}  // namespace eddy::lab
