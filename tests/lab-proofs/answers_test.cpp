// The answers in answers/NN.toml. Each [[wrong]] is the reference with one piece of one function
// replaced, and each [[right]] is a function written in another way.

#include <thread>

#include "lab/core/toml_table.hpp"
#include "proof_fixture.hpp"

namespace eddy::testing {
namespace {

lab::TomlTable answersFor(int number) {
    return lab::TomlTable::load(
        fs::path{EDDY_SOURCE_DIR} / "tests/lab-proofs/answers" / (lab::twoDigits(number) + ".toml"),
        1);
}

/// Keeps every core busy twice over while it lives.
std::vector<std::jthread> busyMachine() {
    std::vector<std::jthread> threads(std::size_t{2} * std::thread::hardware_concurrency());
    for (std::jthread& thread : threads) {
        thread = std::jthread{[](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
                spinFor(1ms);
            }
        }};
    }
    return threads;
}

Files withAnswer(Files files, const lab::Task& task, const lab::TomlTable& answer) {
    const std::string function = answer.text("function");
    const auto body = std::ranges::find(task.bodies, function, &lab::Body::function);
    REQUIRE(body != task.bodies.end());
    std::string& source = files.at(body->file);
    source =
        lab::withFenced(source, function,
                        answer.has("body") ? answer.text("body")
                                           : replaced(*lab::fenced(source, function),
                                                      answer.text("find"), answer.text("replace")));
    return files;
}

/// Builds the answer once, and judges it REPEATS times on a busy machine.
std::vector<lab::Verdict> verdictsOn(const lab::Grader& grader, const Files& solved,
                                     const lab::TomlTable& answer) {
    const lab::Task& task = grader.lab().task(answer.text("task"));
    Files files = withAnswer(solved, task, answer);
    std::erase_if(files, [&](const auto& file) { return file.second == solved.at(file.first); });
    const TemporaryFolder folder;
    const lab::Ending built = grader.bench().build(files, folder.path(), 10min);
    REQUIRE_MESSAGE(built.succeeded(), built.output);

    const std::vector<std::jthread> load = busyMachine();
    std::vector<lab::Verdict> verdicts(std::stoul(environmentValue("REPEATS", "20")));
    std::ranges::generate(verdicts,
                          [&] { return grader.bench().run(task, folder.path(), lab::kTestTime); });
    return verdicts;
}

TEST_CASE_FIXTURE(ProofFixture, "a wrong answer is caught every time, and a right one passes") {
    for (const int number : chosenLabs()) {
        const lab::Grader grader{course, number, sharedCache(), progress};
        const lab::TomlTable answers = answersFor(number);
        CHECK(answers.tables("wrong").size() >= 2);
        CHECK_FALSE(answers.tables("right").empty());
        for (const lab::TomlTable& wrong : answers.tables("wrong")) {
            INFO(wrong.placeOf("mistake"), ": ", wrong.text("mistake"));
            for (const lab::Verdict& verdict : verdictsOn(grader, solved(number), wrong)) {
                CHECK_MESSAGE(contains(verdict.story, wrong.text("says")), verdict.label(), " ",
                              verdict.story);
            }
        }
        for (const lab::TomlTable& right : answers.tables("right")) {
            INFO(right.placeOf("body"));
            for (const lab::Verdict& verdict : verdictsOn(grader, solved(number), right)) {
                CHECK_MESSAGE(verdict.passed(), verdict.story);
            }
        }
    }
}

}  // namespace
}  // namespace eddy::testing
