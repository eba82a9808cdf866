#include "lab/tool/bench.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "lab/core/lab_error.hpp"
#include "lab/tool/kit.hpp"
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
void removeAnswers(const fs::path& root, const Files& kit) {
    for (const auto& [path, text] : kit) {
        const bool isChapterCode =
            path.starts_with("chapters/") && !path.ends_with(".hpp") && !contains(path, "/tests/");
        if (isChapterCode || contains(path, "/hidden/") || path.starts_with(".eddy/solutions/")) {
            fs::remove(root / path);
        }
    }
}

}  // namespace

fs::path defaultCache() {
    // Not under the home folder: the user that a learner's code runs as has to read it.
    return fs::temp_directory_path() / ("eddy-lab-" + std::to_string(::geteuid()));
}

Bench::Bench(const Course& course, const Lab& lab, const fs::path& cache, std::ostream& progress)
    : compiler_{support::environmentValue("CXX", "g++")} {
    const mode_t mask = ::umask(022);
    const Files kit = solvedKit(course, lab, course.hiddenTests(lab.number));
    std::string everything = outputOf({{compiler_, "--version"}});
    for (const auto& [path, text] : kit) {
        everything += path.ends_with(".md") || path.ends_with(".toml") ? "" : path + text;
    }
    root_ = ownFolder(cache) / (twoDigits(lab.number) + "-" + fingerprint(everything));
    create_directories(root_);

    const auto lock =
        detail::FileDescriptor::from("open", ::open(root_.c_str(), O_RDONLY | O_CLOEXEC));
    ::flock(lock.number(), LOCK_EX);  // another grader may be building it
    if (!exists(root_ / "ready")) {
        progress << "Building lab " << twoDigits(lab.number) << "'s reference, once, in "
                 << root_.string() << "\n"
                 << std::flush;
        compile(kit);
    }
    ::umask(mask);
}

void Bench::compile(const Files& kit) const {
    for (const auto& [path, text] : kit) {
        writeFile(root_ / path, text);
    }
    const unsigned jobs = std::clamp(std::thread::hardware_concurrency(), 1U, 4U);
    outputOf({{"env", "-u", "MAKEFLAGS", "make", "-f", kBuildFile, "-j", std::to_string(jobs),
               "CXX=" + compiler_, "build/lab-tests"},
              root_});
    removeAnswers(root_, kit);
    writeFile(root_ / "ready", "");
}

Ending Bench::build(const Files& files, const fs::path& folder, Duration time) const {
    const mode_t mask = ::umask(022);
    std::vector<std::string> paths;
    for (const auto& [path, text] : files) {
        // The directive makes the compiler's messages name the file as the learner knows it.
        const std::string directive = "#line 1 \"" + path + "\"\n";
        writeFile(folder / path, directive + text);
        paths.push_back(path);
    }
    ::umask(mask);
    return runConfined(
        {"env", "FROM=" + folder.string(), "TMPDIR=" + folder.string(), "make", "-s", "-C", root_,
         "-f", kBuildFile, "CXX=" + compiler_, "REPLACED=" + joined(paths, " "), "graded"},
        folder, {.time = time, .memory = 1024, .fileSize = 256, .stranger = true});
}

Verdict Bench::run(const Task& task, const fs::path& folder, Duration time) const {
    return runTests(task, {folder / "lab-tests", root_, time, /*stranger=*/true});
}

}  // namespace eddy::lab
