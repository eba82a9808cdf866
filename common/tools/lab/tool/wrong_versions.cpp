#include "lab/tool/wrong_versions.hpp"

#include <algorithm>

#include "lab/core/catching.hpp"
#include "lab/core/toml_table.hpp"

namespace eddy::lab {
namespace {

constexpr int kFaultsFormat = 1;

/// All the versions are one piece of code, so that there is only one to compile. This reads which
/// of them to be, before `workspace/test_main.cpp` takes that note away.
constexpr std::string_view kSwitch = R"(#include <cstdio>
static int chosenFault;
[[gnu::constructor(101)]] static void chooseFault() {
    if (std::FILE* note = std::fopen("fault", "r")) {
        std::fscanf(note, "%d", &chosenFault);
        std::fclose(note);
    }
}
)";

/// The instructor's, as it was written or as it is handed out, or else the course's.
TomlTable loadFaults(const Course& course, int number) {
    const fs::path own = course.overridesOf(number) / "files/lab/faults.toml";
    if (const fs::path handedOut = own.string() + kSealedSuffix; exists(handedOut)) {
        return TomlTable::parse(handedOut, sealed(readFile(handedOut)), kFaultsFormat);
    }
    return TomlTable::load(exists(own) ? own : course.answersOf(number) / "faults.toml",
                           kFaultsFormat);
}

void plant(const TomlTable& fault, std::size_t number, std::string& source) {
    const std::string find = fault.text("find");
    const std::size_t at = source.find(find);
    if (at == std::string::npos || at != source.rfind(find)) {
        fault.fail("find", "this must be in the file exactly once");
    }
    constexpr std::string_view kMark = "FAULT";
    std::string replacement = fault.text("replace");
    if (!contains(replacement, kMark)) {
        fault.fail("replace", "this must use FAULT, which is true only in this wrong version");
    }
    while (contains(replacement, kMark)) {
        replacement.replace(replacement.find(kMark), kMark.size(),
                            "(chosenFault == " + std::to_string(number) + ")");
    }
    source.replace(at, find.size(), replacement);
}

}  // namespace

std::string sealed(std::string text) {
    for (char& c : text) {
        c = c >= '!' && c <= '~' ? static_cast<char>('!' + ((c - '!' + 47) % 94)) : c;
    }
    return text;
}

Files wrongVersions(const Course& course, const Lab& lab) {
    if (std::ranges::count(lab.tasks, Task::Kind::Catch, &Task::kind) == 0) {
        return {};
    }
    const TomlTable table = loadFaults(course, lab.number);
    table.allowOnly({"format", "fault"});
    const Files chapter = course.chapter(lab.number);
    Files changed;
    std::vector<std::string> symptoms;
    for (const TomlTable& fault : table.tables("fault")) {
        fault.allowOnly({"symptom", "file", "find", "replace"});
        const std::string file = lab.folder + "/" + fault.text("file");
        if (!chapter.contains(file) || !file.ends_with(".cpp") || lab.taskFiles().contains(file)) {
            fault.fail("file", "this must be one of the chapter's .cpp files, and no task's");
        }
        symptoms.push_back(joined(splitLines(fault.text("symptom")), " "));
        plant(fault, symptoms.size(), changed.try_emplace(file, chapter.at(file)).first->second);
    }
    if (symptoms.empty()) {
        table.fail("fault", "there must be at least one [[fault]]");
    }
    Files files{{kSymptomsFile, joined(symptoms, "\n") + "\n"}};
    for (const auto& [file, text] : changed) {
        files[sealedPath(file)] = sealed(std::string{kSwitch} + text);
    }
    return files;
}

}  // namespace eddy::lab
