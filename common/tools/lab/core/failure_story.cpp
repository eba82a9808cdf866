#include "lab/core/failure_story.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace eddy::lab {
namespace {

/// What the output says of the last test that began.
struct LastCase {
    std::string name;
    std::string file;
    std::size_t firstLine = 0;
    std::string failedFile;
    std::size_t failedLine = 0;
    std::string findings;
    std::string printed;
};

/// A line of a sanitizer's stack that is in none of the course's files.
bool isForeignFrame(const std::string& line) {
    return line.starts_with("    #") && !contains(line, "chapters/") &&
           !contains(line, "common/") && !contains(line, " src/");
}

LastCase lastCaseOf(const std::string& output) {
    LastCase last;
    for (const std::string& line : splitLines(output)) {
        std::istringstream words{line};
        std::string tag;
        words >> tag;
        if (tag == "@@case") {
            last = {};
            std::getline(words >> last.firstLine >> last.file >> std::ws, last.name);
        } else if (tag == "@@failed") {
            words >> last.failedLine >> last.failedFile;
        } else if (line.starts_with("@@found ")) {
            last.findings += line.substr(line.find(' ') + 1) + "\n";
        } else if (line.starts_with("Shadow bytes around")) {
            break;  // the rest is a map of the sanitizer's own memory
        } else if (!line.empty() && !isForeignFrame(line)) {
            last.printed += line + "\n";
        }
    }
    return last;
}

/// The learner's code can print any name, so only a test's own file is ever opened.
bool isPublicTest(const std::string& file, const fs::path& sources) {
    return file.starts_with("chapters/") &&
           (contains(file, "/tests/") || contains(file, "/lab/")) && !contains(file, "..") &&
           is_regular_file(sources / file);
}

/// The test's source, as far as the statement that failed.
std::string stepsOf(const LastCase& last, const fs::path& sources) {
    const std::vector<std::string> lines = splitLines(readFile(sources / last.file));
    const std::size_t failed = last.failedFile == last.file ? last.failedLine : 0;
    std::ostringstream steps;
    // A test inside a TEST_SUITE's braces is indented, and so is its end.
    const auto opensASuite = [](const std::string& line) {
        return line.starts_with("TEST_SUITE(");
    };
    const bool isIndented = std::ranges::any_of(lines, opensASuite);
    bool inBody = false;
    for (std::size_t n = std::max<std::size_t>(last.firstLine, 1); n <= lines.size(); ++n) {
        const std::string& line = lines[n - 1];
        if (line == "}" || (isIndented && line == "    }")) {
            break;
        }
        if (inBody) {
            steps << (n == failed ? ">" : " ") << std::setw(4) << n << line << "\n";
        }
        inBody |= line.ends_with('{');
        if (failed >= last.firstLine && n >= failed && line.ends_with(';')) {
            break;
        }
    }
    return steps.str();
}

std::string whatHappened(const Ending& ending) {
    if (!ending.excess.empty()) {
        return "it was stopped, since " + ending.excess;
    }
    if (contains(ending.output, "stack-overflow")) {
        return "calls went round for ever, as when an event is passed back to a handler that has "
               "had it";
    }
    if (contains(ending.output, "Sanitizer") || contains(ending.output, "runtime error:")) {
        return "it crashed, or a sanitizer stopped it; the report is below";
    }
    return "the program ended early, with status " + std::to_string(ending.status);
}

}  // namespace

// doctest's filters have no quoting, but "?" matches any character.
std::string filterFor(std::string name) {
    std::ranges::replace_if(name, [](char c) { return contains(",'\\*", std::string(1, c)); }, '?');
    return name;
}

std::string failureStory(const Ending& ending, const fs::path& sources,
                         const std::string& command) {
    const LastCase last = lastCaseOf(ending.output);
    const std::string printed =
        last.printed.empty() ? "" : "It printed:\n" + prefixed("  ", excerpt(last.printed, 30));
    if (last.name.empty()) {
        return "No test began: " + whatHappened(ending) + ".\n" + printed;
    }
    const std::string name{trimmed(excerpt(last.name, 1))};
    if (!isPublicTest(last.file, sources)) {
        return "A hidden test failed: " + name + "\n";
    }
    const std::string findings =
        last.findings.empty()
            ? "Expected: the test runs to its end\nHappened: " + whatHappened(ending) + "\n"
            : excerpt(last.findings, 60);
    return "Test: " + name + "\nIts steps, in " + last.file + ":\n" + stepsOf(last, sources) +
           findings + printed + "To run it again: " + command + " -tc='" + filterFor(name) + "'\n";
}

}  // namespace eddy::lab
