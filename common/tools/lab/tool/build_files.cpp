#include "lab/tool/build_files.hpp"

#include <algorithm>
#include <functional>

#include "lab/tool/wrong_versions.hpp"

namespace eddy::lab {
namespace {

constexpr const char* kRuntime = "common/tools/lab/workspace/runtime.cpp";

/// Such as "04-acceptor-src".
std::string unitFor(const fs::path& source) {
    const fs::path folder = source.parent_path();
    return folder.parent_path().filename().string() + "-" + folder.filename().string();
}

const Task* ownerOf(const Lab& lab, const std::string& path) {
    const auto found = std::ranges::find_if(lab.tasks, [&path](const Task& task) {
        return std::ranges::count(task.bodies, path, &Body::file) > 0;
    });
    return found == lab.tasks.end() ? nullptr : &*found;
}

std::string umbrellaOf(const Files& files, const std::function<bool(const std::string&)>& wanted) {
    std::string umbrella = "#pragma once\n\n";
    for (const auto& [name, text] : files) {
        const fs::path path{name};
        if (path.parent_path().string().ends_with("/include/eddy") &&
            !name.starts_with("common/tools/trace/") && wanted(name)) {
            umbrella += "#include <eddy/" + path.filename().string() + ">\n";
        }
    }
    return umbrella;
}

std::string includeFlags(const Files& files) {
    std::set<std::string> flags;
    for (const auto& [name, text] : files) {
        if (name.starts_with("chapters/") && name.ends_with(".hpp")) {
            const std::size_t chapterEnd = name.find('/', name.find('/') + 1);
            flags.insert("-I" + name.substr(0, name.find('/', chapterEnd + 1)) + "\n");
        }
    }
    return joined({flags.begin(), flags.end()}, "");
}

/// A project's server is compiled as any program would be, and sees only Eddy's own headers.
std::string serverFlags(const Project& project, const std::string& flags) {
    std::vector<std::string> words = splitLines(flags);
    std::erase_if(words, [&project](const std::string& flag) {
        const bool isEddys = project.usesEddy && flag.ends_with("/include");
        return flag.starts_with("-D") || flag.starts_with("-isystem") ||
               (flag.starts_with("-I") && !isEddys);
    });
    return joined(words, " ");
}

}  // namespace

bool holdsTestsOf(const Task& task, const std::string& source) {
    return std::ranges::any_of(task.tests, [&source](const std::string& suite) {
        return contains(source, "(\"" + suite + "\")");
    });
}

// Most of a compiler's time goes on the same templates again, so the given sources of each folder
// are compiled as one unit. Task files stand alone, so that an edit recompiles little.
Sources::Sources(const Lab& lab, const Files& kit)
    : library{kRuntime}, harness{"common/tools/lab/workspace/test_main.cpp"} {
    const bool hasDemo = kit.contains(lab.folder + "/demo/main.cpp");
    for (const auto& [path, text] : kit) {
        const std::string folder = fs::path{path}.parent_path().filename();
        if (!path.ends_with(".cpp") || path.starts_with("common/tools/lab/") ||
            path.starts_with(".")) {
            continue;
        }
        if (path.starts_with("common/tools/demo/") || path.starts_with("common/tools/trace/") ||
            path.ends_with("/main.cpp")) {
            if (hasDemo) {
                demo.push_back(path);
            }
        } else if (path.starts_with(lab.folder)) {
            addOwn(lab, kit, path);
        } else if (folder != "process" || lab.project) {
            addToUnit(folder == "testing" || folder == "process" ? harness : library, unitFor(path),
                      path);
        }
    }
}

void Sources::addOwn(const Lab& lab, const Files& kit, const std::string& path) {
    const std::string folder = fs::path{path}.parent_path().filename();
    const auto tested = std::ranges::find_if(
        lab.tasks, [&](const Task& task) { return holdsTestsOf(task, kit.at(path)); });
    if (const Task* owner = ownerOf(lab, path)) {
        std::vector<std::string>& others = folder == "lab" ? tests : library;
        (owner->kind == Task::Kind::Catch ? catchers : others).push_back(path);
    } else if (kit.contains(sealedPath(path))) {
        subjects.push_back(path);
    } else if (folder == "hidden") {
        tests.push_back(path);  // alone, so that its names cannot clash with ours
    } else if (tested != lab.tasks.end() && (folder == "tests" || folder == "lab") &&
               !lab.project) {
        addToUnit(tests, "tests-" + tested->id, path);
    } else {
        addToUnit(folder == "tests" ? tests : library, unitFor(path), path);
    }
}

void Sources::addToUnit(std::vector<std::string>& list, const std::string& name,
                        const std::string& path) {
    const std::string unit = ".eddy/units/" + name + ".cpp";
    if (!units.contains(unit)) {
        list.push_back(unit);
    }
    units[unit].push_back(path);
}

std::vector<std::string> Sources::filesOf(const std::string& source) const {
    return units.contains(source) ? units.at(source) : std::vector{source};
}

std::vector<std::string> Sources::serverLibrary(const Lab& lab) const {
    return lab.project->usesEddy ? library : std::vector<std::string>{kRuntime};
}

void addBuildFiles(const Lab& lab, Files& files) {
    // What is precompiled must not change when a learner edits a header.
    const bool editsHeaders = std::ranges::any_of(
        lab.taskFiles(), [](const std::string& file) { return file.ends_with(".hpp"); });
    const std::string all = umbrellaOf(files, [](const std::string&) { return true; });
    const std::string given = umbrellaOf(files, [&](const std::string& name) {
        return !editsHeaders || !name.starts_with(lab.folder);
    });
    files[".eddy/include/eddy/eddy.hpp"] = all;
    files[".eddy/include/eddy/given.hpp"] = given;
    files[".eddy/flags"] += includeFlags(files);

    const Sources sources{lab, files};
    for (const auto& [unit, paths] : sources.units) {
        files[unit] = "#include \"" + joined(paths, "\"\n#include \"") + "\"\n";
    }
    std::string& lists = files[".eddy/sources.mk"];
    const auto set = [&lists](const std::string& name, const std::vector<std::string>& words) {
        lists += name + " := " + joined(words, " ") + "\n";
    };
    set("lab",
        {std::to_string(lab.number), twoDigits(lab.number), fs::path{lab.folder}.filename()});
    set("library", sources.library);
    set("subjects", sources.subjects);
    set("harness", sources.harness);
    set("tests", sources.tests);
    set("catchers", sources.catchers);
    set("demo", sources.demo);
    if (lab.project) {
        set("project", {lab.name()});
        set("server_flags", {serverFlags(*lab.project, files[".eddy/flags"])});
        set("server_library", sources.serverLibrary(lab));
    }
}

}  // namespace eddy::lab
