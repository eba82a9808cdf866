#include "lab/tool/kit.hpp"

#include <algorithm>

#include "lab/core/fences.hpp"
#include "lab/core/lab_error.hpp"
#include "lab/tool/build_files.hpp"
#include "lab/tool/handout.hpp"
#include "lab/tool/pages.hpp"
#include "lab/tool/wrong_versions.hpp"

namespace eddy::lab {
namespace {

Files commonFiles(const Course& course) {
    Files files = readTree(course.packages(), ".eddy/packages/");
    // The coach and the build are today's in every edition, since they must agree with the tool.
    for (const std::string folder : {"core/", "coach/", "workspace/"}) {
        files.merge(
            readTree(course.root() / "common/tools/lab" / folder, "common/tools/lab/" + folder));
    }
    for (const std::string folder :
         {"include", "src", "tools/support", "tools/demo", "tools/testing", "tools/process",
          "tools/trace/include", "tools/trace/src", "tools/trace/page"}) {
        files.merge(readTree(course.material() / "common" / folder, "common/" + folder + "/"));
    }
    files.erase("common/tools/testing/main.cpp");

    const auto move = [&files](const std::string& name, const std::string& to) {
        files[to] = files.extract("common/tools/lab/workspace/" + name).mapped();
    };
    move("Makefile", "Makefile");
    move("gitignore", ".gitignore");
    move("gitattributes", ".gitattributes");
    move("flags", ".eddy/flags");
    move("check.yml", ".eddy/check.yml");
    files.merge(readTree(course.root() / ".devcontainer", ".devcontainer/"));
    files["docs/labs.md"] = readFile(course.root() / "docs/labs.md");
    for (const char* page :
         {"docs/debugging.md", "docs/tracing.md", "docs/reference.md", "LICENSE"}) {
        files[page] = readFile(course.material() / page);
    }
    return files;
}

/// A lab has the earlier demos' pieces and tests' fixtures to build on. A project has the library.
bool belongsFromEarlierChapter(const Lab& lab, const std::string& path) {
    const bool isLibrary = contains(path, "/include/") || contains(path, "/src/");
    const bool isPiece = contains(path, "/demo/") && !path.ends_with("/main.cpp");
    const bool isFixture = contains(path, "/tests/") && path.ends_with(".hpp");
    return isLibrary || (!lab.project && (isPiece || isFixture));
}

int lastEarlierChapter(const Lab& lab) {
    if (lab.project) {
        return lab.project->usesEddy ? lab.project->after : 0;
    }
    // From 15 on, a chapter needs the course and nothing else of the second part.
    return lab.number >= 15 ? 12 : lab.number - 1;
}

void addOpenSslIfUsed(const Course& course, const Lab& lab, Files& files) {
    const bool usesIt = std::ranges::any_of(files, [](const auto& file) {
        return file.first.starts_with("chapters/") && contains(file.second, "#include <openssl/");
    });
    const fs::path folder = course.packages().parent_path() / "openssl";
    if (usesIt && !is_directory(folder)) {
        throw LabError{lab.name() + " needs OpenSSL 3, and this tool was built without it"};
    }
    if (usesIt) {
        files.merge(readTree(folder, ".eddy/packages/"));
    }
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

bool belongsFromOwnChapter(const Lab& lab, const std::string& path, const std::string& text) {
    if (path.ends_with(".md") || path.ends_with(".svg")) {
        // A lesson's parts quote the answers. In edition 1 its first page did too.
        return lab.solutions ||
               (lab.partialCredit && (path.ends_with("/README.md") || path.ends_with(".svg")));
    }
    if (path.ends_with("_test.cpp") ||
        (contains(path, "/tests/") && path.ends_with(".cpp") && !lab.project)) {
        return lab.taskFiles().contains(path) ||
               std::ranges::any_of(lab.tasks,
                                   [&text](const Task& task) { return holdsTestsOf(task, text); });
    }
    return !contains(path, "/faults.toml");
}

Files solvedKit(const Course& course, const Lab& lab, const Files& moreTests) {
    Files files = commonFiles(course);
    for (int number = 1; number <= lastEarlierChapter(lab); ++number) {
        for (const auto& [path, text] : course.earlierChapter(number)) {
            if (belongsFromEarlierChapter(lab, path)) {
                files[path] = text;
            }
        }
    }
    for (const auto& [path, text] : course.chapter(lab.number)) {
        if (belongsFromOwnChapter(lab, path, text)) {
            files[path] = text;
        }
    }
    files.insert(moreTests.begin(), moreTests.end());
    addOpenSslIfUsed(course, lab, files);
    files.merge(wrongVersions(course, lab));
    if (const fs::path changes = course.overridesOf(lab.number) / "lab.toml"; exists(changes)) {
        files[".eddy/overrides.toml"] = readFile(changes);
    }
    for (const Task& task : lab.tasks) {
        if (lab.solutions && task.kind == Task::Kind::Build) {
            files[".eddy/solutions/" + task.id + ".txt"] = solutionOf(task, files);
        }
    }
    if (lab.project && lab.project->usesEddy) {
        files["docs/library.md"] = readFile(course.material() / "docs/library.md");
    }
    files["README.md"] = handout(lab, files.contains(lab.folder + "/README.md"));
    fitPagesToWorkspace(lab.number, files);
    addBuildFiles(lab, files);
    return files;
}

}  // namespace eddy::lab
