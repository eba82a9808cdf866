// What every lab's new workspace holds, and what it must not.

#include <regex>

#include "lab/tool/submission.hpp"
#include "lab_fixture.hpp"

namespace eddy::testing {
namespace {

/// Statements, and the lines of faults. A short one could be anyone's, and a stub keeps signatures.
std::set<std::string> tellingLinesOf(const std::string& text) {
    std::set<std::string> lines;
    for (const std::string& line : splitLines(text)) {
        if (trimmed(line).size() >= 40 && (line.ends_with(';') || contains(line, "FAULT"))) {
            lines.emplace(trimmed(line));
        }
    }
    return lines;
}

struct StartersFixture : LabFixture {
    /// Each is made once, for all the cases.
    fs::path starter(int number) const {
        static const TemporaryFolder kAll;
        fs::path root = kAll.path() / std::to_string(number);
        if (!exists(root)) {
            mustRun({"start", std::to_string(number), root});
        }
        return root;
    }

    /// All that anyone may read: the course, but for the faults and what is fenced in `answers`.
    std::string publicText() const {
        std::string text;
        for (const char* part : {"chapters", "common", "docs"}) {
            text += textUnder(course.root() / part);
        }
        for (const auto& [path, file] : lab::readTree(answers, "")) {
            text += path.ends_with("/faults.toml") ? "" : lab::frameOf(file);
        }
        return text;
    }

    std::set<std::string> secretLines() const {
        std::set<std::string> secrets = tellingLinesOf(textUnder(answers));
        for (const std::string& line : tellingLinesOf(publicText())) {
            secrets.erase(line);
        }
        return secrets;
    }

    fs::path answers = course.root() / lab::Course::kAnswersFolder;
};

Lines linkTargetsIn(const std::string& page) {
    static const std::regex kLink{R"(\]\(([\w./-]+[./]\w+)[#)])"};
    return {std::sregex_token_iterator{page.begin(), page.end(), kLink, 1}, {}};
}

TEST_CASE_FIXTURE(StartersFixture, "no workspace shows an Extend or Catch answer, or a fault") {
    const std::set<std::string> secrets = secretLines();
    REQUIRE(secrets.size() > 50);
    for (const int number : course.labs()) {
        CAPTURE(number);
        Lines leaked;
        const std::string given = textUnder(starter(number));
        std::ranges::set_intersection(secrets, tellingLinesOf(given), std::back_inserter(leaked));
        CHECK(leaked == Lines{});
        CHECK_FALSE(contains(given, "chosenFault"));
    }
}

TEST_CASE_FIXTURE(StartersFixture, "every link in a workspace leads to a file that it has") {
    for (const int number : course.labs()) {
        for (const auto& item : fs::recursive_directory_iterator{starter(number)}) {
            const fs::path& page = item.path();
            for (const std::string& target :
                 page.extension() == ".md" ? linkTargetsIn(readFile(page)) : Lines{}) {
                CHECK_MESSAGE(exists(page.parent_path() / target), page, " links to ", target);
            }
        }
    }
}

TEST_CASE_FIXTURE(StartersFixture, "a workspace's lesson keeps its live links, and needs no CH=") {
    const std::string lesson = readFile(starter(4) / "chapters/04-acceptor/README.md");
    CHECK(contains(lesson, "](../../docs/labs.md)"));
    CHECK(contains(lesson, "](figures/"));
    CHECK(contains(lesson, "\nmake run\n"));
    CHECK_FALSE(contains(lesson, "make run CH=4"));
}

TEST_CASE_FIXTURE(StartersFixture, "a whole workspace can be handed in") {
    for (int number = 0; course.hasLab(number); ++number) {
        const lab::Lab lab = course.lab(number);
        CHECK(readSubmission(lab, starter(number)) == starterOf(lab, solved(number)));
    }
}

}  // namespace
}  // namespace eddy::testing
