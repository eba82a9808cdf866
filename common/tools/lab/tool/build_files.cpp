#include "lab/tool/build_files.hpp"

namespace eddy::lab {
namespace {

/// Most of a compiler's time goes on the same templates again, so the given sources of each folder
/// are compiled as one unit. Task files stand alone, so that an edit recompiles little.
struct Sources {
    std::vector<std::string> tasks;
    std::vector<std::string> library{"common/tools/lab/workspace/runtime.cpp"};
    std::vector<std::string> tests{"common/tools/lab/workspace/test_main.cpp"};
    std::vector<std::string> demo;
    Files units;

    void addToUnit(std::vector<std::string>& list, const fs::path& source) {
        const fs::path folder = source.parent_path();
        const std::string unit = ".eddy/units/" + folder.parent_path().filename().string() + "-" +
                                 folder.filename().string() + ".cpp";
        if (!units.contains(unit)) {
            list.push_back(unit);
        }
        units[unit] += "#include \"" + source.string() + "\"\n";
    }
};

Sources sortSources(const Lab& lab, const Files& files) {
    const bool hasDemo = files.contains(lab.folder + "/demo/main.cpp");
    Sources sources;
    for (const auto& [path, text] : files) {
        const std::string folder = fs::path{path}.parent_path().filename();
        if (!path.ends_with(".cpp") || path.starts_with("common/tools/lab/") ||
            folder == "process") {
            continue;
        }
        if (lab.taskFiles().contains(path)) {
            sources.tasks.push_back(path);
        } else if (path.starts_with("common/tools/demo/") ||
                   path.starts_with("common/tools/trace/") || path.ends_with("/main.cpp")) {
            if (hasDemo) {
                sources.demo.push_back(path);
            }
        } else if (folder == "hidden") {
            sources.tests.push_back(path);  // alone, so that its names cannot clash with ours
        } else {
            const bool isTest = folder == "tests" || folder == "testing";
            sources.addToUnit(isTest ? sources.tests : sources.library, path);
        }
    }
    return sources;
}

}  // namespace

void addBuildFiles(const Lab& lab, Files& files) {
    std::set<std::string> includePaths;
    std::string umbrella = "#pragma once\n\n";
    for (const auto& [name, text] : files) {
        const fs::path folder = fs::path{name}.parent_path();
        const bool isPublic =
            folder.string().ends_with("/include/eddy") && !name.starts_with("common/tools/trace/");
        if (isPublic) {
            umbrella += "#include <eddy/" + fs::path{name}.filename().string() + ">\n";
        }
        if (name.starts_with("chapters/") && name.ends_with(".hpp")) {
            const std::size_t chapterEnd = name.find('/', name.find('/') + 1);
            includePaths.insert("-I" + name.substr(0, name.find('/', chapterEnd + 1)) + "\n");
        }
    }
    Sources sources = sortSources(lab, files);
    files.merge(sources.units);
    files[".eddy/include/eddy/eddy.hpp"] = umbrella;
    files[".eddy/flags"] += joined({includePaths.begin(), includePaths.end()}, "");
    files[".eddy/sources.mk"] = "tasks := " + joined(sources.tasks, " ") +
                                "\nlibrary := " + joined(sources.library, " ") +
                                "\ntests := " + joined(sources.tests, " ") +
                                "\ndemo := " + joined(sources.demo, " ") + "\n";
}

}  // namespace eddy::lab
