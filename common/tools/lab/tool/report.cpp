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

}  // namespace

std::string textReport(const Lab& lab, const Grade& grade) {
    std::string text = heading(grade) + "\n\n";
    for (std::size_t i = 0; i < grade.verdicts.size(); ++i) {
        if (!grade.verdicts[i].story.empty()) {
            text +=
                "FAIL " + lab.tasks[i].id + "\n" + prefixed("  ", grade.verdicts[i].story) + "\n";
        }
    }
    return text + scoreTable(lab, grade.verdicts);
}

std::string jsonReport(const Lab& lab, const Grade& grade) {
    Json tests = Json::array();
    for (std::size_t i = 0; i < lab.tasks.size(); ++i) {
        const Task& task = lab.tasks[i];
        const Verdict verdict = i < grade.verdicts.size()
                                    ? grade.verdicts[i]
                                    : Verdict{.story = "Grading ended before this task.\n"};
        tests.push_back({{"name", task.id + ": " + task.title},
                         {"number", std::to_string(i + 1)},
                         {"score", verdict.passed() ? task.points : 0},
                         {"max_score", task.points},
                         {"status", verdict.passed() ? "passed" : "failed"},
                         {"output", verdict.label() + "\n" + verdict.story},
                         {"output_format", "text"},
                         {"extra_data", {{"task", task.id}}}});
    }
    const Json report{
        {"score", scoreOf(lab, grade.verdicts)},
        {"output", heading(grade)},
        {"output_format", "text"},  // the default would let a file's name be HTML
        {"stdout_visibility", "hidden"},
        {"extra_data",
         {{"lab", lab.number}, {"edition", grade.edition}, {"refusal", grade.refusal}}},
        {"tests", tests}};
    return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace eddy::lab
