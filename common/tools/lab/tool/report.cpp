#include "lab/tool/report.hpp"

#include <nlohmann/json.hpp>

#include "lab/core/lab_error.hpp"

namespace eddy::lab {
namespace {

using Json = nlohmann::ordered_json;

/// A cell that a spreadsheet will take for neither a formula, a number nor a date.
std::string textCell(const std::string& text) {
    const auto first = static_cast<unsigned char>(text.empty() ? 'a' : text.front());
    std::string cell = std::isalpha(first) != 0 || first > 127 ? "" : "'";
    for (const char c : text) {
        cell.append(c == '"' ? 2 : 1, c);
    }
    return cell.find_first_of(",;\t\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace

std::string textReport(const Lab& lab, const Grade& grade) {
    std::string text =
        grade.refusal.empty() ? "" : "The submission was refused: " + grade.refusal + "\n\n";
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
        {"output", grade.refusal.empty() ? "" : "The submission was refused: " + grade.refusal},
        {"output_format", "text"},  // the default would let a file's name be HTML
        {"stdout_visibility", "hidden"},
        {"extra_data", {{"lab", lab.number}, {"refusal", grade.refusal}}},
        {"tests", tests}};
    return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string csvHeader(const Lab& lab) {
    std::string header = "student";
    for (const Task& task : lab.tasks) {
        header += "," + textCell(task.id);
    }
    return header + ",total,max,problem\n";
}

std::string csvRow(const Lab& lab, const std::string& student, const fs::path& report) {
    const std::string stale =
        report.string() + " is not a report for these tasks; grade the whole class again";
    try {
        const Json json = Json::parse(readFile(report));
        std::string row = textCell(student);
        for (std::size_t i = 0; i < lab.tasks.size(); ++i) {
            const Json& test = json.at("tests").at(i);
            if (test.at("extra_data").at("task") != lab.tasks[i].id ||
                test.at("max_score") != lab.tasks[i].points) {
                throw LabError{stale};
            }
            row += "," + test.at("score").dump();
        }
        return row + "," + json.at("score").dump() + "," + std::to_string(lab.points()) + "," +
               textCell(json.at("extra_data").at("refusal")) + "\n";
    } catch (const Json::exception&) {
        throw LabError{stale};
    }
}

}  // namespace eddy::lab
