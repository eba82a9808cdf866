#include "lab/tool/csv.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "lab/core/lab_error.hpp"

namespace eddy::lab {
namespace {

struct Row {
    std::string student;
    int edition = kFirstEdition;
    /// By task.
    std::map<std::string, int> scores;
    int total = 0;
    std::string refusal;
};

/// A cell that a spreadsheet will take for neither a formula, a number nor a date.
std::string textCell(const std::string& text) {
    const auto first = static_cast<unsigned char>(text.empty() ? 'a' : text.front());
    std::string cell = std::isalpha(first) != 0 || first > 127 ? "" : "'";
    for (const char c : text) {
        cell.append(c == '"' ? 2 : 1, c);
    }
    return cell.find_first_of(",;\t\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

Row readRow(const LabEditions& editions, const std::string& student, const fs::path& report) {
    const std::string stale =
        report.string() + " is not a report for these tasks; grade the whole class again";
    try {
        const auto json = nlohmann::json::parse(readFile(report));
        const auto& extra = json.at("extra_data");
        Row row{student,
                extra.value("edition", kFirstEdition),
                {},
                json.at("score"),
                extra.at("refusal")};
        if (!editions.all().contains(row.edition)) {
            throw LabError{stale};
        }
        for (const Task& task : editions.at(row.edition).lab.tasks) {
            const auto& test = json.at("tests").at(row.scores.size());
            if (test.at("extra_data").at("task") != task.id ||
                test.at("max_score") != task.points) {
                throw LabError{stale};
            }
            row.scores[task.id] = test.at("score");
        }
        return row;
    } catch (const nlohmann::json::exception&) {
        throw LabError{stale};
    }
}

/// A refused hand-in may be of no known edition, so it adds no columns.
std::set<int> editionsGraded(const std::vector<Row>& rows, int otherwise) {
    std::set<int> graded;
    for (const Row& row : rows) {
        if (row.refusal.empty()) {
            graded.insert(row.edition);
        }
    }
    return graded.empty() ? std::set{otherwise} : graded;
}

std::vector<std::string> taskColumns(const LabEditions& editions, const std::set<int>& graded) {
    std::vector<std::string> ids;
    for (const int edition : graded) {
        for (const Task& task : editions.at(edition).lab.tasks) {
            if (std::ranges::count(ids, task.id) == 0) {
                ids.push_back(task.id);
            }
        }
    }
    return ids;
}

/// Empty for a task that the student's edition does not have.
std::string scoreCell(const Row& row, const std::string& task) {
    if (!row.refusal.empty()) {
        return "0";
    }
    return row.scores.contains(task) ? std::to_string(row.scores.at(task)) : "";
}

}  // namespace

std::string classCsv(const LabEditions& editions, const std::map<std::string, fs::path>& reports) {
    std::vector<Row> rows;
    rows.reserve(reports.size());
    for (const auto& [student, report] : reports) {
        rows.push_back(readRow(editions, student, report));
    }
    const std::set<int> graded = editionsGraded(rows, editions.usual().course.edition());
    const std::vector<std::string> tasks = taskColumns(editions, graded);
    const bool isMixed = graded.size() > 1;

    std::string csv = "student";
    for (const std::string& task : tasks) {
        csv += "," + textCell(task);
    }
    csv += isMixed ? ",total,max,problem,edition\n" : ",total,max,problem\n";
    for (const Row& row : rows) {
        const int edition = graded.contains(row.edition) ? row.edition : *graded.rbegin();
        csv += textCell(row.student);
        for (const std::string& task : tasks) {
            csv += "," + scoreCell(row, task);
        }
        csv += "," + std::to_string(row.total) + "," +
               std::to_string(editions.at(edition).lab.points()) + "," + textCell(row.refusal);
        csv += isMixed ? "," + std::to_string(edition) + "\n" : "\n";
    }
    return csv;
}

}  // namespace eddy::lab
