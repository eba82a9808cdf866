#include "lab/core/test_binary.hpp"

#include <random>
#include <sstream>

#include "lab/core/failure_story.hpp"
#include "lab/core/lab_error.hpp"

namespace eddy::lab {
namespace {

/// Runs the binary in a folder of its own, which starts with `notes` in it.
Ending execute(const TestBinary& binary, const std::vector<std::string>& flags, Files notes,
               Duration time) {
    Confinement limits{.time = time,
                       .memory = 512,
                       .fileSize = 1,
                       .stranger = binary.stranger,
                       .readable = {absolute(binary.path)}};
    if (!binary.server.empty()) {
        notes["server"] = limits.readable.emplace_back(absolute(binary.server));
    }
    const support::TemporaryFolder folder;
    for (const auto& [name, text] : notes) {
        writeFile(folder.path() / name, text);
        permissions(folder.path() / name, fs::perms::others_read, fs::perm_options::add);
    }
    std::vector<std::string> words{absolute(binary.path), "--reporters=lab"};
    words.insert(words.end(), flags.begin(), flags.end());
    return runConfined(words, folder.path(), limits);
}

std::string todoIn(const std::string& output) {
    constexpr std::string_view kTodo = "TODO: the task '";
    const std::size_t at = output.find(kTodo);
    if (at == std::string::npos) {
        return "";
    }
    const std::string rest = output.substr(at + kTodo.size(), 64);
    return std::string{trimmed(excerpt(rest.substr(0, rest.find('\'')), 1))};
}

}  // namespace

std::vector<TestCase> TestBinary::list() const {
    const Ending ending = execute(*this, {"--list-test-cases"}, {}, std::chrono::seconds{15});
    if (!ending.succeeded()) {
        throw LabError{story({.ending = ending})};
    }
    std::vector<TestCase> tests;
    for (const std::string& line : splitLines(ending.output)) {
        if (line.starts_with("@@test\t")) {
            std::istringstream fields{line.substr(line.find('\t') + 1)};
            TestCase& test = tests.emplace_back();
            std::getline(fields, test.file, '\t');
            std::getline(fields, test.suite, '\t');
            std::getline(fields, test.name);
        }
    }
    return tests;
}

Outcome TestBinary::run(const std::vector<TestCase>& tests, Duration time, int fault) const {
    std::vector<std::string> names;
    std::vector<std::string> files;
    for (const TestCase& test : tests) {
        names.push_back(filterFor(test.name));
        files.push_back(filterFor(test.file));
    }
    // The tests take these notes away before anything else runs, and repeat the token only if all
    // of them pass.
    std::random_device random;
    const std::string token = std::to_string(random()) + std::to_string(random());
    Ending ending =
        execute(*this, {"--test-case=" + joined(names, ","), "--source-file=" + joined(files, ",")},
                {{"token", token}, {"fault", std::to_string(fault)}}, time);
    const bool passed = ending.succeeded() && contains(ending.output, "@@passed " + token);
    return {passed, passed ? "" : todoIn(ending.output), std::move(ending)};
}

std::string TestBinary::story(const Outcome& outcome) const {
    const std::string program = "build/" + path.filename().string();
    return failureStory(outcome.ending, sources, (server.empty() ? "gdb --args " : "") + program);
}

}  // namespace eddy::lab
