#include "lab/tool/bench.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>
#include <thread>

#include "lab/core/judge.hpp"
#include "lab/core/lab_error.hpp"
#include "lab/tool/kit.hpp"
#include "lab/tool/wrong_versions.hpp"
#include "process/process.hpp"

namespace eddy::lab {
namespace {

constexpr const char* kBuildFile = "common/tools/lab/workspace/build.mk";

std::string outputOf(support::Command command) {
    command.mergeErrors = true;
    const support::Process process{command};
    if (process.wait(std::chrono::minutes{30}) != 0) {
        throw LabError{"cannot build the reference: " + excerpt(process.output(), 80)};
    }
    return process.output();
}

/// We run what is in the cache, so nobody else may have been able to put it there.
fs::path ownFolder(const fs::path& folder) {
    create_directories(folder);
    struct stat status{};
    if (::stat(folder.c_str(), &status) != 0 || status.st_uid != ::geteuid() ||
        (status.st_mode & S_IWOTH) != 0) {
        throw LabError{"others can write to " + folder.string() + "; choose another with --cache"};
    }
    return canonical(folder);
}

/// A learner's code can include any file that is left, so only what it needs or may see stays.
void removeAnswers(const Lab& lab, const fs::path& root, const Files& kit) {
    for (const auto& [path, text] : kit) {
        const bool isPublicTest = contains(path, "/tests/") ||
                                  (path.ends_with("_test.cpp") && !lab.taskFiles().contains(path));
        const bool isChapterCode = path.starts_with("chapters/") && !isPublicTest &&
                                   (!path.ends_with(".hpp") || path.starts_with(lab.folder));
        if (isChapterCode || contains(path, "/hidden/") || path.starts_with(".eddy/solutions/") ||
            path.starts_with(".eddy/sealed/")) {
            fs::remove(root / path);
        }
    }
}

bool isHidden(const std::string& source) {
    return contains(source, "/hidden/");
}

std::string programFor(const Task& task) {
    if (task.kind == Task::Kind::Stage) {
        return "server";
    }
    return task.kind == Task::Kind::Catch ? "catch-tests" : "lab-tests";
}

void append(std::vector<std::string>& list, const std::vector<std::string>& more) {
    list.insert(list.end(), more.begin(), more.end());
}

/// Whatever the user's own mask, the stranger must be able to read what we write.
class OpenMask {
public:
    OpenMask() = default;
    OpenMask(const OpenMask&) = delete;
    OpenMask& operator=(const OpenMask&) = delete;
    ~OpenMask() { ::umask(previous_); }

private:
    mode_t previous_ = ::umask(022);
};

}  // namespace

fs::path defaultCache() {
    // Not under the home folder: the user that a learner's code runs as has to read it.
    return fs::temp_directory_path() / ("eddy-lab-" + std::to_string(::geteuid()));
}

Bench::Bench(const Course& course, const Lab& lab, const fs::path& cache, std::ostream& progress)
    : compiler_{support::environmentValue("CXX", "g++")},
      lab_{lab},
      kit_{solvedKit(course, lab, course.hiddenTests(lab.number))},
      sources_{lab, kit_} {
    const OpenMask mask;
    std::string everything = outputOf({{compiler_, "--version"}});
    for (const auto& [path, text] : kit_) {
        everything += path.ends_with(".md") || path.ends_with(".toml") ? "" : path + text;
    }
    root_ = ownFolder(cache) / (twoDigits(lab.number) + "-" + fingerprint(everything));
    create_directories(root_);

    const auto lock =
        detail::FileDescriptor::from("open", ::open(root_.c_str(), O_RDONLY | O_CLOEXEC));
    ::flock(lock.number(), LOCK_EX);  // another grader may be building it
    if (!exists(root_ / "ready")) {
        progress << "Building the reference of " << lab.name() << ", once, in " << root_.string()
                 << "\n"
                 << std::flush;
        compile();
    }
    tests_ = TestBinary{root_ / "build/lab-tests", root_, "", /*stranger=*/true}.list();
}

void Bench::compile() const {
    for (const auto& [path, text] : kit_) {
        writeFile(root_ / path, text);
    }
    const unsigned jobs = std::clamp(std::thread::hardware_concurrency(), 1U, 4U);
    outputOf({{"env", "-u", "MAKEFLAGS", "make", "-f", kBuildFile, "-j", std::to_string(jobs),
               "CXX=" + compiler_, "everything"},
              root_});
    removeAnswers(lab_, root_, kit_);
    writeFile(root_ / "ready", "");
}

TestBinary Bench::binaryIn(const Task& task, const fs::path& folder) const {
    const fs::path program = folder / programFor(task);
    return lab_.project ? TestBinary{root_ / "build/lab-tests", root_, program, /*stranger=*/true}
                        : TestBinary{program, root_, "", /*stranger=*/true};
}

std::vector<std::string> Bench::sourcesFor(const Task& task, const Files& files) const {
    if (lab_.project) {
        std::vector<std::string> list = sources_.serverLibrary(lab_);
        std::ranges::copy_if(std::views::keys(files), std::back_inserter(list),
                             [](const std::string& path) { return path.ends_with(".cpp"); });
        return list;
    }
    std::vector<std::string> list = sources_.harness;
    append(list, sources_.library);
    if (task.kind == Task::Kind::Catch) {
        append(list, sources_.catchers);
        std::ranges::transform(sources_.subjects, std::back_inserter(list), sealedPath);
        return list;
    }
    append(list, sources_.subjects);
    // Other tasks' tests would only take time to compile. But a hidden test may need anything.
    const std::vector<TestCase> own = testsOf(task, tests_);
    const bool needsAll = std::ranges::any_of(own, &TestCase::isHidden);
    std::ranges::copy_if(sources_.tests, std::back_inserter(list), [&](const std::string& source) {
        return needsAll ||
               std::ranges::any_of(sources_.filesOf(source), [&](const std::string& file) {
                   return std::ranges::count(own, file, &TestCase::file) > 0 ||
                          std::ranges::count(task.bodies, file, &Body::file) > 0;
               });
    });
    return list;
}

bool Bench::isStale(const std::string& source, const Files& files) const {
    if (files.contains(source)) {
        return true;
    }
    if (!sources_.filesOf(source).front().starts_with(lab_.folder)) {
        return false;  // an earlier layer knows nothing of this one
    }
    const std::string included = readFile(root_ / "build/objects" / (source + ".d"));
    return std::ranges::any_of(files, [&included](const auto& file) {
        return contains(included, "/" + fs::path{file.first}.filename().string());
    });
}

/// Makes `folder` look like the workspace, but for this lab's own chapter.
void Bench::layOut(const fs::path& folder) const {
    create_directories(folder / "chapters");
    for (const char* name : {".eddy", "common"}) {
        create_directory_symlink(root_ / name, folder / name);
    }
    for (const auto& chapter : fs::directory_iterator{root_ / "chapters"}) {
        if (chapter.path() != root_ / lab_.folder) {
            create_directory_symlink(chapter, folder / "chapters" / chapter.path().filename());
        }
    }
}

Ending Bench::compileIn(const fs::path& folder, const std::vector<std::string>& sources,
                        const Files& files, Duration time) const {
    const bool hidden = std::ranges::any_of(sources, isHidden);
    Files needed = files;
    for (const auto& [path, text] : kit_) {
        if (path.starts_with(lab_.folder) && path.ends_with(".hpp") &&
            (hidden || !isHidden(path))) {
            needed.try_emplace(path, text);
        }
    }
    for (const std::string& source : sources) {
        for (const std::string& path :
             files.contains(source) ? std::vector<std::string>{} : sources_.filesOf(source)) {
            needed.try_emplace(path, kit_.at(path));
        }
    }
    for (const auto& [path, text] : needed) {
        writeFile(folder / path, text);
    }
    Ending ending = make(folder, {"SOURCES=" + joined(sources, " "), "graded-objects"}, time);
    if (hidden) {  // the compiler would quote them
        ending.output =
            "The hidden tests do not compile with your headers. Keep their public parts as they "
            "were.\n";
    }
    return ending;
}

Ending Bench::make(const fs::path& folder, const std::vector<std::string>& words,
                   Duration time) const {
    std::vector<std::string> command{
        "make", "-s", "-f", kBuildFile, "CXX=" + compiler_, "BENCH=" + root_.string() + "/"};
    append(command, words);
    // With the grader itself, this fits in the 768 MB that Gradescope gives.
    return runConfined(
        command, folder,
        {.time = time, .memory = 640, .fileSize = 256, .stranger = true, .readable = {root_}});
}

Ending Bench::build(const Task& task, const Files& files, const fs::path& folder,
                    Duration time) const {
    const OpenMask mask;
    const TimePoint deadline = std::chrono::steady_clock::now() + time;
    const auto timeLeft = [deadline] { return deadline - std::chrono::steady_clock::now(); };
    std::vector<std::string> built;
    std::vector<std::string> open;
    std::vector<std::string> hidden;
    for (const std::string& source : sourcesFor(task, files)) {
        if (!isStale(source, files)) {
            built.push_back(source);
        } else {
            (isHidden(source) && !files.contains(source) ? hidden : open).push_back(source);
        }
    }
    layOut(folder);
    Ending ending = compileIn(folder, open, files, timeLeft());
    if (ending.succeeded() && !hidden.empty()) {
        ending = compileIn(folder, hidden, files, timeLeft());
    }
    if (ending.succeeded()) {
        ending =
            make(folder,
                 {"BUILT=" + joined(built, " "), "PROGRAM=" + programFor(task), "graded-program"},
                 timeLeft());
    }
    remove_all(folder / "chapters");  // the learner's code is about to run
    return ending;
}

}  // namespace eddy::lab
