#include "lab/core/verdict.hpp"

#include <iomanip>
#include <sstream>

namespace eddy::lab {
namespace {

Tally allOf(const Verdict& verdict) {
    return {verdict.open.passed + verdict.hidden.passed, verdict.open.total + verdict.hidden.total};
}

}  // namespace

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

int scoreOf(const Task& task, const Verdict& verdict) {
    if (verdict.passed()) {
        return task.points;
    }
    const Tally all = allOf(verdict);
    return all.total == 0 ? 0 : task.points * all.passed / all.total;
}

int scoreOf(const Lab& lab, const std::vector<Verdict>& verdicts) {
    int score = 0;
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
        score += scoreOf(lab.tasks[i], verdicts[i]);
    }
    return score;
}

std::string tallyText(const Task& task, const Tally& tally) {
    return std::to_string(tally.passed) + " of " + std::to_string(tally.total) +
           (task.kind == Task::Kind::Catch ? " wrong versions count as caught" : " tests pass");
}

std::string scoreTable(const Lab& lab, const std::vector<Verdict>& verdicts) {
    std::ostringstream table;
    table << lab.heading() << "\n\n";
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
        const Task& task = lab.tasks[i];
        const Tally all = allOf(verdicts[i]);
        table << "  " << std::left << std::setw(16) << task.id << std::right << std::setw(4)
              << scoreOf(task, verdicts[i]) << "/" << std::left << std::setw(5) << task.points
              << verdicts[i].label()
              << (all.passed > 0 && all.passed < all.total ? "  " + tallyText(task, all) : "")
              << "\n";
    }
    table << "\nScore: " << scoreOf(lab, verdicts) << "/" << lab.points() << "\n";
    return table.str();
}

}  // namespace eddy::lab
