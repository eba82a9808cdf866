// The answers in answers/NN.toml. Each [[wrong]] is the reference with one piece replaced. Each
// [[right]] is a task done in another way, with a [[right.part]] for each of its fences.

#include "lab/core/judge.hpp"
#include "lab/core/toml_table.hpp"
#include "lab/tool/workers.hpp"
#include "proof_fixture.hpp"

namespace eddy::testing {
namespace {

lab::TomlTable answersFor(int number) {
    return lab::TomlTable::load(
        fs::path{EDDY_SOURCE_DIR} / "tests/lab-proofs/answers" / (lab::twoDigits(number) + ".toml"),
        1);
}

/// Runs `tests` REPEATS times, and returns the story of each run, or "it passed". Ten runs go at
/// once, so each finds the machine busy, and those that hang do so together.
Lines storiesOf(const lab::TestBinary& binary, const std::vector<lab::TestCase>& tests) {
    const TemporaryFolder folder;
    const auto fileOf = [&folder](std::size_t run) { return folder.path() / std::to_string(run); };
    Lines stories;
    lab::inWorkers(
        std::stoul(environmentValue("REPEATS", "20")), 10,
        [&](std::size_t run) {
            const lab::Outcome outcome = binary.run(tests, lab::kTestTime);
            writeFile(fileOf(run), outcome.passed ? "it passed" : binary.story(outcome));
        },
        [&](std::size_t run, bool ended) {
            stories.push_back(ended ? readFile(fileOf(run)) : "it could not be run");
        });
    return stories;
}

/// The one file of `task` that a wrong answer changes.
Files withMistake(const Files& solved, const lab::Task& task, const lab::TomlTable& wrong) {
    for (const lab::Body& body : task.bodies) {
        const std::string& source = solved.at(body.file);
        if (const std::string lines = *lab::fenced(source, body.function);
            contains(lines, wrong.text("find"))) {
            return {{body.file,
                     lab::withFenced(source, body.function,
                                     replaced(lines, wrong.text("find"), wrong.text("replace")))}};
        }
    }
    wrong.fail("find", "no fence of the task has this");
}

Files withParts(const lab::Lab& lab, const Files& solved, const lab::TomlTable& right) {
    Files files;
    for (const lab::TomlTable& part : right.tables("part")) {
        const std::string file = lab.folder + "/" + part.text("file");
        const std::string includes = part.has("includes") ? part.text("includes") : "";
        std::string& source = files.try_emplace(file, solved.at(file)).first->second;
        source =
            lab::withFenced(source, part.text("fence"), part.text("lines")).insert(0, includes);
    }
    return files;
}

struct Built {
    Built(const lab::Grader& grader, const lab::Task& task, const Files& files)
        : ending{grader.bench().build(task, files, folder.path(), 10min)},
          binary{grader.bench().binaryIn(task, folder.path())} {
        // Under root, each worker runs it as a different user.
        permissions(folder.path(), fs::perms::others_exec, fs::perm_options::add);
    }

    TemporaryFolder folder;
    lab::Ending ending;
    lab::TestBinary binary;
};

/// The test that `says` names must fail every time. Where it is no test's name, it must be in the
/// story of the first that fails.
void checkCaught(const lab::Grader& grader, const Files& solved, const lab::TomlTable& wrong) {
    const lab::Task& task = grader.lab().task(wrong.text("task"));
    const Built built{grader, task, withMistake(solved, task, wrong)};
    if (!built.ending.succeeded()) {
        FAIL_CHECK(built.ending.output);
        return;
    }
    std::vector<lab::TestCase> tests = testsOf(task, grader.bench().tests());
    const auto named = std::ranges::find_if(tests, [&wrong](const lab::TestCase& test) {
        return contains(test.name, wrong.text("says"));
    });
    tests = named == tests.end() ? tests : std::vector{*named};

    for (const std::string& story : storiesOf(built.binary, tests)) {
        if (!contains(story, wrong.text("says"))) {
            FAIL_CHECK(story);
            break;
        }
    }
}

void checkPasses(const lab::Grader& grader, const Files& solved, const lab::TomlTable& right) {
    const lab::Task& task = grader.lab().task(right.text("task"));
    const Built built{grader, task, withParts(grader.lab(), solved, right)};
    REQUIRE_MESSAGE(built.ending.succeeded(), built.ending.output);
    for (const std::string& story :
         storiesOf(built.binary, testsOf(task, grader.bench().tests()))) {
        if (story != "it passed") {
            FAIL_CHECK(story);
            break;
        }
    }
}

TEST_CASE_FIXTURE(ProofFixture, "a wrong answer is caught every time, and a right one passes") {
    for (const int number : chosenLabs()) {
        const lab::Grader grader{course, number, sharedCache(), progress};
        const lab::TomlTable answers = answersFor(number);
        CHECK(answers.tables("wrong").size() >= 2);
        CHECK_FALSE(answers.tables("right").empty());
        for (const lab::TomlTable& wrong : answers.tables("wrong")) {
            INFO(wrong.placeOf("mistake"), ": ", wrong.text("mistake"));
            checkCaught(grader, solved(number), wrong);
        }
        for (const lab::TomlTable& right : answers.tables("right")) {
            INFO(right.placeOf("task"));
            checkPasses(grader, solved(number), right);
        }
    }
}

}  // namespace
}  // namespace eddy::testing
