#include "lab/tool/gradebook.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "lab/core/lab_error.hpp"
#include "lab/tool/csv.hpp"

namespace eddy::lab {
namespace {

struct Column {
    std::string name;
    std::function<std::string(const Marks&)> cell;
};

/// A refused hand-in may be of no known edition, so it adds no columns.
std::set<int> editionsGraded(const std::vector<Marks>& rows, int otherwise) {
    std::set<int> graded;
    for (const Marks& row : rows) {
        if (row.refusal.empty()) {
            graded.insert(row.edition);
        }
    }
    return graded.empty() ? std::set{otherwise} : graded;
}

/// Empty for a task that the student's edition does not have.
std::string scoreCell(const Marks& row, const std::string& task) {
    if (!row.refusal.empty()) {
        return "0";
    }
    return row.scores.contains(task) ? std::to_string(row.scores.at(task)) : "";
}

std::vector<Column> columnsFor(const LabEditions& editions, const std::vector<Marks>& rows) {
    const std::set<int> graded = editionsGraded(rows, editions.usual().course.edition());
    const auto editionOf = [graded](const Marks& row) {
        return graded.contains(row.edition) ? row.edition : *graded.rbegin();
    };
    std::vector<Column> columns{
        {"student", [](const Marks& row) { return textCell(row.student.name); }}};
    for (const int edition : graded) {
        for (const Task& task : editions.at(edition).lab.tasks) {
            if (std::ranges::count(columns, textCell(task.id), &Column::name) == 0) {
                columns.push_back({textCell(task.id),
                                   [&task](const Marks& row) { return scoreCell(row, task.id); }});
            }
        }
    }
    columns.push_back({"total", [](const Marks& row) { return std::to_string(row.total); }});
    columns.push_back({"max", [&editions, editionOf](const Marks& row) {
                           return std::to_string(editions.at(editionOf(row)).lab.points());
                       }});
    columns.push_back({"problem", [](const Marks& row) { return textCell(row.refusal); }});

    // These are there only for a class that needs them.
    if (graded.size() > 1) {
        columns.push_back(
            {"edition", [editionOf](const Marks& row) { return std::to_string(editionOf(row)); }});
    }
    if (std::ranges::any_of(rows, [](const Marks& row) { return !row.student.id.empty(); })) {
        columns.push_back({"id", [](const Marks& row) { return row.student.id; }});
        columns.push_back(
            {"late", [](const Marks& row) { return row.student.late ? "late" : ""; }});
    }
    if (std::ranges::any_of(rows, [](const Marks& row) { return !row.copied.empty(); })) {
        columns.push_back({"same_as_reference",
                           [](const Marks& row) { return textCell(joined(row.copied, " ")); }});
    }
    return columns;
}

}  // namespace

Marks readMarks(const LabEditions& editions, const Student& student, const fs::path& report) {
    const std::string stale =
        report.string() + " is not a report for these tasks; grade the whole class again";
    try {
        const auto json = nlohmann::json::parse(readFile(report));
        const auto& extra = json.at("extra_data");
        Marks marks{.student = student,
                    .edition = extra.value("edition", kFirstEdition),
                    .total = json.at("score"),
                    .refusal = extra.at("refusal"),
                    .copied = extra.value("same_as_reference", std::vector<std::string>{})};
        std::map<std::string, int> points;
        for (const auto& test : json.at("tests")) {
            const std::string task = test.at("extra_data").at("task");
            marks.scores[task] += test.at("score").get<int>();
            points[task] += test.at("max_score").get<int>();
        }
        if (!editions.all().contains(marks.edition)) {
            throw LabError{stale};
        }
        const Lab& lab = editions.at(marks.edition).lab;
        if (!std::ranges::all_of(lab.tasks, [&points](const Task& task) {
                return points.contains(task.id) && points.at(task.id) == task.points;
            })) {
            throw LabError{stale};
        }
        marks.most = lab.points();
        return marks;
    } catch (const nlohmann::json::exception&) {
        throw LabError{stale};
    }
}

std::string classCsv(const LabEditions& editions, const std::vector<Marks>& rows) {
    std::vector<Cells> table(rows.size() + 1);
    for (const Column& column : columnsFor(editions, rows)) {
        table[0].push_back(column.name);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            table[i + 1].push_back(column.cell(rows[i]));
        }
    }
    std::string csv;
    for (const Cells& cells : table) {
        csv += csvLine(cells) + "\n";
    }
    return csv;
}

}  // namespace eddy::lab
