#include "lab/tool/roster.hpp"

#include <algorithm>
#include <cmath>
#include <regex>
#include <sstream>

#include "lab/core/lab_error.hpp"

namespace eddy::lab {
namespace {

constexpr const char* kPointsPossible = "Points Possible";

bool matches(const std::string& text, const std::string& pattern) {
    return std::regex_search(text, std::regex{pattern, std::regex::icase});
}

bool isSameText(std::string_view one, std::string_view other) {
    return lowerCase(trimmed(one)) == lowerCase(trimmed(other));
}

/// Canvas ends an assignment's heading with its number, in brackets.
std::string titleIn(const std::string& heading) {
    return std::regex_replace(heading, std::regex{R"( \(\d+\)$)"}, "");
}

/// One of Canvas's sums, which come after the assignments and cannot be imported.
bool isSum(const std::string& heading) {
    return matches(heading, "(Current|Final|Override) (Score|Points|Grade)$");
}

}  // namespace

Roster::Roster(const fs::path& file, const Lab& lab, const std::string& column, std::ostream& notes)
    : file_{file} {
    const std::string bytes = readFile(file);
    byteOrderMark_ = bytes.starts_with(kByteOrderMark) ? kByteOrderMark : "";
    lineEnd_ = contains(bytes, "\r\n") ? "\r\n" : "\n";
    // No heading that either system starts with has one of these in it.
    const std::size_t first = bytes.find_first_of(",;\t");
    if (first != std::string::npos && bytes.find('\0') == std::string::npos) {
        separator_ = bytes[first];
        rows_ = parseCsv(file_, bytes.substr(byteOrderMark_.size()), separator_);
    }
    isMoodle_ = find("Identifier") && find("Grade");
    if (!isMoodle_ && !(find("ID") && (find("Student") || find("LastName")))) {
        throw LabError{
            file_ +
            " is neither Canvas's gradebook, with the columns Student and ID, nor Moodle's grading "
            "worksheet, with Identifier and Grade. Export it in English, and save it as CSV"};
    }
    for (Cells& row : rows_) {
        row.resize(std::max(row.size(), rows_[0].size()));  // a spreadsheet may drop empty cells
    }
    idColumn_ = find(isMoodle_ ? "Identifier" : "ID").value();
    requirePlainIds();
    if (isMoodle_) {
        markColumn_ = find("Grade").value();
    } else {
        findCanvasColumn(lab, column, notes);
    }
    const auto isUnscaled = [this](const Cells& row) {
        return !idIn(row).empty() && maximumFor(row).empty();
    };
    if (std::ranges::count_if(rows_, isUnscaled) > 0) {
        notes << "The roster gives no maximum, so the marks are out of " << lab.points() << ".\n";
    }
}

std::optional<std::size_t> Roster::find(std::string_view heading) const {
    for (std::size_t i = 0; !rows_.empty() && i < rows_[0].size(); ++i) {
        if (isSameText(rows_[0][i], heading)) {
            return i;
        }
    }
    return std::nullopt;
}

/// The last digits of "1,011" or "1.2E+11" would be another student's ID.
void Roster::requirePlainIds() const {
    for (std::size_t i = 1; i < rows_.size(); ++i) {
        if (const std::string& cell = rows_[i][idColumn_]; matches(cell, R"(\d\D+\d)")) {
            throw LabError{file_ + ": row " + std::to_string(i + 1) + " has the ID '" + cell +
                           "', which a spreadsheet may have changed. Export the roster again"};
        }
    }
}

void Roster::findCanvasColumn(const Lab& lab, const std::string& column, std::ostream& notes) {
    const std::string own = lab.project
                                ? lab.name().substr(lab.name().find('-') + 1)
                                : R"(\blab[ _#-]*0*)" + std::to_string(lab.number) + R"((?!\d))";
    Cells found;
    for (const std::string& heading : rows_[0]) {
        const bool isNamed = isSameText(heading, column) || isSameText(titleIn(heading), column);
        if (column.empty() ? matches(titleIn(heading), own) && !isSum(heading) : isNamed) {
            found.push_back(heading);
        }
    }
    if (found.size() > 1) {
        throw LabError{file_ + " has the assignments " + joined(found, " and ") +
                       "; choose one with --column"};
    }
    if (found.empty() && !column.empty()) {
        throw LabError{file_ + " has no column '" + column + "'; it has " + joined(rows_[0], ", ")};
    }
    if (found.empty()) {
        found.push_back(lab.heading());
        addCanvasColumn(lab.heading(), lab.points());
        notes << "The roster has no assignment for this lab, so it gets a new one. --column names "
                 "one that it has.\n";
    }
    markColumn_ = find(found.front()).value();
}

void Roster::addCanvasColumn(const std::string& heading, int points) {
    const auto before = std::ranges::find_if(
        rows_[0], [](const std::string& each) { return titleIn(each) != each || isSum(each); });
    const auto place = before - rows_[0].begin();
    const Cells* possible = pointsPossibleRow();
    for (Cells& row : rows_) {
        row.insert(row.begin() + place, &row == possible ? std::to_string(points) : "");
    }
    rows_[0][static_cast<std::size_t>(place)] = heading;
}

const Cells* Roster::pointsPossibleRow() const {
    const auto isLabel = [](const std::string& cell) { return isSameText(cell, kPointsPossible); };
    const auto found = std::ranges::find_if(
        rows_, [&isLabel](const Cells& row) { return std::ranges::any_of(row, isLabel); });
    return found == rows_.end() ? nullptr : &*found;
}

/// Moodle writes "Participant 123". Empty for a row that is no student's.
std::string Roster::idIn(const Cells& row) const {
    const std::string_view cell = trimmed(row[idColumn_]);
    return std::string{cell.substr(cell.find_last_not_of("0123456789") + 1)};
}

/// A hand-in with no ID may be named after any cell that is one student's alone, such as a login.
Cells* Roster::rowOf(const Student& student) {
    std::vector<Cells*> found;
    for (Cells& row : rows_) {
        const auto isName = [&student](const std::string& cell) {
            return isSameText(cell, student.name);
        };
        if (!idIn(row).empty() &&
            (student.id.empty() ? std::ranges::any_of(row, isName) : idIn(row) == student.id)) {
            found.push_back(&row);
        }
    }
    return found.size() == 1 ? found.front() : nullptr;
}

/// What a student's mark is out of, as the roster writes it. Empty if it does not say.
std::string Roster::maximumFor(const Cells& row) const {
    const Cells* scale = isMoodle_ ? &row : pointsPossibleRow();
    const std::optional<std::size_t> column = isMoodle_ ? find("Maximum grade") : markColumn_;
    std::string maximum{scale != nullptr && column ? trimmed((*scale)[*column]) : ""};
    // "1,000" is a thousand in some countries, and one in others.
    if (!matches(maximum, R"(^(\d+(?![.,]\d{3}$)([.,]\d+)?)?$)")) {
        throw LabError{file_ + " has '" + maximum +
                       "' as the maximum mark; write a plain number, such as 100 or 12.5"};
    }
    return maximum;
}

std::string Roster::markFor(const Marks& marks, const Cells& row) const {
    std::string possible = maximumFor(row);
    const bool hasComma = contains(possible, ",");
    std::ranges::replace(possible, ',', '.');
    double most = 0;
    std::istringstream{possible} >> most;

    const double factor = most > 0 && marks.most > 0 ? most / marks.most : 1;
    std::ostringstream text;
    text << std::round(marks.total * factor * 100) / 100;
    std::string mark = text.str();
    std::ranges::replace(mark, '.', hasComma ? ',' : '.');
    return mark;
}

void Roster::fillIn(std::vector<Marks>& all, std::ostream& notes) {
    std::set<const Cells*> marked;
    for (Marks& marks : all) {
        Cells* row = rowOf(marks.student);
        if (row == nullptr || !marked.insert(row).second) {
            notes << "No row of the roster is this student's alone, so enter their " << marks.total
                  << " yourself: " << excerpt(marks.student.key(), 1);
            continue;
        }
        (*row)[markColumn_] = markFor(marks, *row);
        const std::optional<std::size_t> status = find("Status");
        marks.student.late |= isMoodle_ && status && matches((*row)[*status], R"(\blate\b)");
    }
    const auto absent = std::ranges::count_if(
        rows_, [&](const Cells& row) { return !idIn(row).empty() && !marked.contains(&row); });
    notes << marked.size() << " marks are in the column '" << rows_[0][markColumn_] << "'. "
          << absent << " in the roster handed nothing in, and their cells are as they were.\n";
}

std::string Roster::text() const {
    const std::size_t name = find(isMoodle_ ? "Full name" : "Student").value_or(0);
    std::string text = byteOrderMark_;
    for (Cells row : rows_) {
        // Both systems know a student by the ID, so a name can be kept from running as a formula.
        row[name] = matches(row[name], "^[=+@-]") ? textCell(row[name]) : row[name];
        text += csvLine(row, separator_) + lineEnd_;
    }
    return text;
}

}  // namespace eddy::lab
