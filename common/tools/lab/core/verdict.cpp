#include "lab/core/verdict.hpp"

#include <algorithm>
#include <iomanip>
#include <random>
#include <sstream>

#include "lab/core/failure_story.hpp"

namespace eddy::lab {

std::string Verdict::label() const {
    switch (status) {
    case Status::Pass:
        return "PASS";
    case Status::Todo:
        return "TODO";
    case Status::Blocked:
        return "BLOCKED BY " + blocker;
    case Status::Fail:
        break;
    }
    return "FAIL";
}

int scoreOf(const Lab& lab, const std::vector<Verdict>& verdicts) {
    int score = 0;
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
        score += verdicts[i].passed() ? lab.tasks[i].points : 0;
    }
    return score;
}

std::string scoreTable(const Lab& lab, const std::vector<Verdict>& verdicts) {
    std::ostringstream table;
    table << "Lab " << twoDigits(lab.number) << ": " << lab.title << "\n\n";
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
        const Task& task = lab.tasks[i];
        table << "  " << std::left << std::setw(16) << task.id << std::right << std::setw(4)
              << (verdicts[i].passed() ? task.points : 0) << "/" << std::left << std::setw(5)
              << task.points << verdicts[i].label() << "\n";
    }
    table << "\nScore: " << scoreOf(lab, verdicts) << "/" << lab.points() << "\n";
    return table.str();
}

Verdict runTests(const Task& task, const TestRun& run) {
    // The tests take this file away before anything else runs, and repeat it only if all pass.
    std::random_device random;
    const std::string token = std::to_string(random()) + std::to_string(random());
    const support::TemporaryFolder folder;
    writeFile(folder.path() / "token", token);
    permissions(folder.path() / "token", fs::perms::others_read, fs::perm_options::add);

    const Ending ending = runConfined(
        {absolute(run.binary), "--reporters=lab", "--test-suite=" + joined(task.tests, ",")},
        folder.path(), {.time = run.time, .memory = 512, .fileSize = 1, .stranger = run.stranger});
    if (ending.succeeded() && contains(ending.output, "@@passed " + token)) {
        return {Verdict::Status::Pass};
    }
    constexpr std::string_view kTodo = "TODO: the task '";
    if (const std::size_t at = ending.output.find(kTodo); at != std::string::npos) {
        const std::string rest = ending.output.substr(at + kTodo.size(), 64);
        const std::string id = rest.substr(0, rest.find('\''));
        return {id == task.id ? Verdict::Status::Todo : Verdict::Status::Blocked,
                std::string{trimmed(excerpt(id, 1))}};
    }
    return {.story = failureStory(ending, run.sources)};
}

}  // namespace eddy::lab
