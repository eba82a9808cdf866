#include "lab/tool/autograder.hpp"

#include "lab/tool/lab_editions.hpp"
#include "lab/tool/zip.hpp"

namespace eddy::lab {

void writeAutograder(const Course& course, int number, const fs::path& zip) {
    // A mistake in any edition should show here, and not in Gradescope's build.
    const LabEditions checked{course, number, std::nullopt};
    Files files = readTree(course.root() / "common/tools/lab/gradescope", "");
    files["lab-number"] = std::to_string(number) + "\n";
    for (const std::string folder :
         {"chapters", "common", "docs", ".devcontainer", Course::kAnswersFolder}) {
        files.merge(readTree(course.root() / folder, "course/" + folder + "/"));
    }
    std::erase_if(files, [](const auto& file) { return file.first.ends_with(".png"); });
    for (const std::string file : {"CMakeLists.txt", "LICENSE"}) {
        files["course/" + file] = readFile(course.root() / file);
    }
    files["overrides/README.md"] = "The instructor's changes, if there are any.\n";
    for (const auto& [edition, folder] : course.overrides().folders()) {
        const std::string prefix = "overrides/" + Overrides::folderName(edition) + "/";
        files[prefix + "README.md"] = "Hand-ins of this edition are graded.\n";
        for (const int each : course.labs()) {
            if (each <= number) {
                files.merge(
                    readTree(course.overrides().of(edition, each), prefix + twoDigits(each) + "/"));
            }
        }
    }
    writeZip(zip, files);
}

}  // namespace eddy::lab
