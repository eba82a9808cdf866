#pragma once

#include <sstream>

#include "lab/core/fences.hpp"
#include "lab/core/lab_error.hpp"
#include "lab/tool/course.hpp"
#include "lab/tool/starter.hpp"
#include "process/process.hpp"
#include "testing/test.hpp"

namespace eddy::testing {

namespace fs = std::filesystem;
using lab::Files;

inline constexpr const char* kLabTool = EDDY_BINARY_DIR "/bin/eddy-lab";

inline constexpr const char* kStored = EDDY_SOURCE_DIR "/tests/stored";

struct Ran {
    int status = 0;
    std::string output;
};

inline Ran runIn(const fs::path& folder, Lines words) {
    // As from a terminal, and not as part of the make that runs these tests.
    words.insert(words.begin(), {"env", "-u", "MAKEFLAGS", "-u", "MAKELEVEL"});
    const Process process{{.words = words, .directory = folder, .mergeErrors = true}};
    return {process.wait(30min).value(), process.output()};
}

/// A folder that the user who runs a learner's code can enter.
struct OpenFolder : TemporaryFolder {
    OpenFolder() { permissions(path(), fs::perms::others_exec, fs::perm_options::add); }
};

/// One cache for all the cases, so that each lab is built once. LAB_CACHE names one that lasts.
inline const fs::path& sharedCache() {
    static const OpenFolder kFolder;
    static const fs::path kPath = environmentValue("LAB_CACHE", kFolder.path().c_str());
    return kPath;
}

inline void writeTree(const fs::path& folder, const Files& files) {
    for (const auto& [path, text] : files) {
        writeFile(folder / path, text);
    }
}

/// What a search of `folder` would read, but for other people's headers and what is compiled.
inline std::string textUnder(const fs::path& folder) {
    std::string text;
    for (auto item = fs::recursive_directory_iterator{folder}; item != end(item); ++item) {
        if (item->path().filename() == "packages" || item->path().filename() == "build") {
            item.disable_recursion_pending();
        } else if (item->is_regular_file()) {
            text += readFile(*item) + "\n";
        }
    }
    return text;
}

/// `text` with the first `from` replaced. Throws if there is none.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    if (!contains(text, from)) {
        throw std::runtime_error{"there is no \"" + std::string{from} + "\" to replace"};
    }
    return text.replace(text.find(from), from.size(), to);
}

/// `text` as an editor on Windows may save it.
inline std::string savedOnWindows(std::string_view text) {
    return "\xEF\xBB\xBF" + lab::joined(splitLines(text), "\r\n") + "\r\n";
}

struct LabFixture {
    Ran tool(Lines arguments) const {
        arguments.insert(arguments.begin(), kLabTool);
        return runIn(here, arguments);
    }

    /// What the tool prints. It must succeed.
    std::string mustRun(const Lines& arguments) const {
        const Ran ran = tool(arguments);
        REQUIRE_MESSAGE(ran.status == 0, ran.output);
        return ran.output;
    }

    /// A lab's task files, with the reference in them.
    Files solved(int number) const {
        Files files = course.chapter(number);
        const std::set<std::string> wanted = course.lab(number).taskFiles();
        std::erase_if(files, [&](const auto& file) { return !wanted.contains(file.first); });
        return files;
    }

    /// Where `overrides` has its changes to the current edition.
    fs::path currentIn(const fs::path& overrides) const {
        return overrides / lab::Overrides::folderName(course.edition());
    }

    /// Puts the example in tests/labs/overrides there.
    void writeExampleTo(const fs::path& overrides) const {
        writeTree(currentIn(overrides), lab::readTree(EDDY_SOURCE_DIR "/tests/labs/overrides", ""));
    }

    /// Unpacks a workspace of tests/stored here.
    void unpackStored(const std::string& archive) const {
        REQUIRE(runIn(here, {"tar", "xzf", fs::path{kStored} / archive}).status == 0);
    }

    OpenFolder folder;
    fs::path here = folder.path();
    lab::Course course{kLabTool, ""};
    std::ostringstream progress;
};

inline constexpr const char* kGreetingFile = "chapters/00-set-up/src/greeting.cpp";

}  // namespace eddy::testing
