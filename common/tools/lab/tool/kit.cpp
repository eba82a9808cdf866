#include "lab/tool/kit.hpp"

#include <algorithm>

#include "lab/core/fences.hpp"
#include "lab/tool/build_files.hpp"
#include "lab/tool/handout.hpp"

namespace eddy::lab {
namespace {

Files commonFiles(const Course& course) {
    Files files = readTree(course.packages(), ".eddy/packages/");
    // The coach and its commands are today's in every edition, since they must agree with the tool.
    for (const std::string folder : {"common/tools/lab/core/", "common/tools/lab/coach/"}) {
        files.merge(readTree(course.root() / folder, folder));
    }
    for (const char* file : {"common/tools/lab/workspace/Makefile", "docs/labs.md"}) {
        files[file] = readFile(course.root() / file);
    }
    for (const std::string folder :
         {"include", "src", "tools/support", "tools/demo", "tools/testing", "tools/process",
          "tools/lab/workspace", "tools/trace/include", "tools/trace/src", "tools/trace/page"}) {
        files.merge(readTree(course.material() / "common" / folder, "common/" + folder + "/"));
    }
    files.erase("common/tools/testing/main.cpp");

    const auto move = [&files](const std::string& name, const std::string& to) {
        files[to] = files.extract("common/tools/lab/workspace/" + name).mapped();
    };
    move("Makefile", "Makefile");
    move("gitignore", ".gitignore");
    move("flags", ".eddy/flags");
    move("check.yml", ".eddy/check.yml");
    for (const char* page :
         {"docs/debugging.md", "docs/tracing.md", "docs/reference.md", "LICENSE"}) {
        files[page] = readFile(course.material() / page);
    }
    return files;
}

bool holdsTaskTests(const Lab& lab, const std::string& source) {
    return std::ranges::any_of(lab.tasks, [&source](const Task& task) {
        return std::ranges::any_of(task.tests, [&source](const std::string& suite) {
            return contains(source, "(\"" + suite + "\")");
        });
    });
}

bool belongsInKit(const Lab& lab, const std::string& path, const std::string& text) {
    const bool ownChapter = path.starts_with(lab.folder);
    if (path.ends_with(".md") || path.ends_with(".svg")) {
        return ownChapter && lab.solutions;  // a lesson quotes its chapter's answers
    }
    if (contains(path, "/tests/") && path.ends_with(".cpp")) {
        return ownChapter && holdsTaskTests(lab, text);
    }
    return ownChapter || !(path.ends_with("/main.cpp") || path.ends_with("/lab.toml"));
}

std::string solutionOf(const Task& task, const Files& files) {
    std::string text;
    for (const Body& body : task.bodies) {
        text += "// " + body.function + ", in " + body.file + "\n" +
                *fenced(files.at(body.file), body.function) + "\n";
    }
    return text;
}

}  // namespace

Files solvedKit(const Course& course, const Lab& lab, const Files& moreTests) {
    Files files = commonFiles(course);
    for (int number = std::min(lab.number, 1); number <= lab.number; ++number) {
        for (const auto& [path, text] : course.chapter(number)) {
            if (belongsInKit(lab, path, text)) {
                files[path] = text;
            }
        }
    }
    files.insert(moreTests.begin(), moreTests.end());
    if (const fs::path changes = course.overridesOf(lab.number) / "lab.toml"; exists(changes)) {
        files[".eddy/overrides.toml"] = readFile(changes);
    }
    if (lab.solutions) {
        for (const Task& task : lab.tasks) {
            files[".eddy/solutions/" + task.id + ".txt"] = solutionOf(task, files);
        }
    }
    files["README.md"] = handout(lab, files.contains(lab.folder + "/README.md"));
    addBuildFiles(lab, files);
    return files;
}

Files starterOf(const Lab& lab, Files files) {
    for (const Task& task : lab.tasks) {
        for (const Body& body : task.bodies) {
            std::string& source = files.at(body.file);
            source = withFenced(source, body.function,
                                stubFor(task, body, *fenced(source, body.function)));
        }
    }
    return files;
}

}  // namespace eddy::lab
