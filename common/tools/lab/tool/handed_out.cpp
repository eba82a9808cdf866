#include "lab/tool/handed_out.hpp"

#include "lab/tool/kit.hpp"
#include "lab/tool/starter.hpp"
#include "lab/tool/wrong_versions.hpp"

namespace eddy::lab {
namespace {

/// One lab's changes, by their paths in its folder of the overrides.
Files publicChanges(const Course& course, int number) {
    const fs::path changes = course.overridesOf(number);
    const Lab lab = course.lab(number);
    Files files;
    for (const auto& [path, text] :
         withoutSecrets(lab, readTree(changes / "files", lab.folder + "/"))) {
        const std::string name = "files" + path.substr(lab.folder.size());
        if (path.ends_with("/faults.toml")) {
            files[name + kSealedSuffix] = sealed(text);
        } else if (path.ends_with(std::string{"/faults.toml"} + kSealedSuffix) ||
                   belongsFromOwnChapter(lab, path, text)) {
            files[name] = text;
        }
    }
    // Even with nothing else, the folder says that the lab has been changed.
    files["lab.toml"] =
        exists(changes / "lab.toml") ? readFile(changes / "lab.toml") : "format = 1\n";
    return files;
}

}  // namespace

Files handedOutChanges(const Course& course, const Lab& lab) {
    const Overrides& overrides = course.overrides();
    const std::string top = std::string{Overrides::kHandedOut} + "/";
    Files files;
    for (const auto& [edition, folder] : overrides.folders()) {
        const Course inEdition = course.inEdition(edition);
        const std::string prefix = top + Overrides::folderName(edition) + "/";
        files[prefix + "README.md"] = "Your instructor's changes to the labs.\n";
        for (const int number : inEdition.labs()) {
            if (is_directory(inEdition.overridesOf(number))) {
                const std::string place = prefix + twoDigits(number) + "/";
                for (const auto& [path, text] : publicChanges(inEdition, number)) {
                    files[place + path] = text;
                }
            }
        }
    }
    if (!files.empty()) {
        const int reached = lab.project ? lab.project->after + 1 : lab.number;
        files[top + Overrides::kReachedFile] =
            std::to_string(course.reached().value_or(reached)) + "\n";
    }
    return files;
}

}  // namespace eddy::lab
