#include "lab/tool/report.hpp"

#include <nlohmann/json.hpp>

namespace eddy::lab {
namespace {

using Json = nlohmann::ordered_json;

/// Why there is no grade, or which edition gave it.
std::string heading(const Grade& grade) {
    if (!grade.refusal.empty()) {
        return "The submission was refused: " + grade.refusal;
    }
    return "Graded as edition " + std::to_string(grade.edition) + " of the labs." +
           (grade.guessed
                ? " The submission fits others too. `make submit` records which it is for."
                : "");
}

std::vector<std::string> copiedTasks(const Lab& lab, const Grade& grade) {
    std::vector<std::string> ids;
    for (std::size_t i = 0; i < grade.verdicts.size(); ++i) {
        if (grade.verdicts[i].isReference) {
            ids.push_back(lab.tasks[i].id);
        }
    }
    return ids;
}

struct Entry {
    std::string name;
    std::string number;
    int score = 0;
    int most = 0;
    bool passed = false;
    std::string output;
    std::string visibility;
};

Json toJson(const Task& task, const Entry& entry) {
    return {{"name", entry.name},
            {"number", entry.number},
            {"score", entry.score},
            {"max_score", entry.most},
            {"status", entry.passed ? "passed" : "failed"},
            {"output", entry.output},
            {"output_format", "text"},
            {"visibility", entry.visibility},
            {"extra_data", {{"task", task.id}}}};
}

/// Hidden tests have an entry of their own, and nothing in the other depends on them.
std::vector<Entry> entriesOf(const Lab& lab, std::size_t index, const Verdict& verdict) {
    const Task& task = lab.tasks[index];
    Entry open{task.id + ": " + task.title,
               std::to_string(index + 1),
               scoreOf(task, verdict),
               task.points,
               verdict.passed(),
               verdict.label() + "\n" + verdict.story,
               task.visibility};
    if (verdict.hidden.total == 0) {
        return {open};
    }
    const int tests = verdict.open.total + verdict.hidden.total;
    open.score = task.points * verdict.open.passed / tests;
    open.most = task.points * verdict.open.total / tests;
    open.passed = verdict.open.passed == verdict.open.total;
    open.output = tallyText(task, verdict.open) + "\n" + verdict.story;
    return {open,
            {task.id + ": hidden tests", open.number + ".1", scoreOf(task, verdict) - open.score,
             task.points - open.most, verdict.hidden.passed == verdict.hidden.total,
             tallyText(task, verdict.hidden) + "\n" + verdict.hiddenStory, lab.hiddenVisibility}};
}

}  // namespace

std::string textReport(const Lab& lab, const Grade& grade) {
    std::string text = heading(grade) + "\n\n";
    for (std::size_t i = 0; i < grade.verdicts.size(); ++i) {
        const std::string story = grade.verdicts[i].story + grade.verdicts[i].hiddenStory;
        if (!story.empty()) {
            text += "FAIL " + lab.tasks[i].id + "\n" + prefixed("  ", trimmed(story)) + "\n";
        }
    }
    if (const std::vector<std::string> copied = copiedTasks(lab, grade); !copied.empty()) {
        text += "These answers are the same as the reference: " + joined(copied, ", ") + "\n\n";
    }
    return text + scoreTable(lab, grade.verdicts);
}

std::string jsonReport(const Lab& lab, const Grade& grade) {
    Json tests = Json::array();
    for (std::size_t i = 0; i < lab.tasks.size(); ++i) {
        const Verdict verdict = i < grade.verdicts.size()
                                    ? grade.verdicts[i]
                                    : Verdict{.story = "Grading ended before this task.\n"};
        for (const Entry& entry : entriesOf(lab, i, verdict)) {
            tests.push_back(toJson(lab.tasks[i], entry));
        }
    }
    const Json report{{"score", scoreOf(lab, grade.verdicts)},
                      {"output", heading(grade)},
                      {"output_format", "text"},  // the default would let a file's name be HTML
                      {"stdout_visibility", "hidden"},
                      {"extra_data",
                       {{"lab", lab.number},
                        {"edition", grade.edition},
                        {"refusal", grade.refusal},
                        {"same_as_reference", copiedTasks(lab, grade)}}},
                      {"tests", tests}};
    return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace eddy::lab
