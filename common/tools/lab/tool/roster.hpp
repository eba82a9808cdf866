#pragma once

#include <ostream>

#include "lab/tool/csv.hpp"
#include "lab/tool/gradebook.hpp"

namespace eddy::lab {

/// Canvas's gradebook export, or Moodle's grading worksheet. Only the marks change in it.
class Roster {
public:
    /// `column` names Canvas's assignment, if the lab's own name does not.
    /// Throws LabError if the file is neither, or has no clear place for the marks.
    Roster(const fs::path& file, const Lab& lab, const std::string& column, std::ostream& notes);

    /// Enters each student's mark, on the roster's own scale. Lateness that only the roster knows
    /// goes into `all`. `notes` hears of whoever is in only one of the two.
    void fillIn(std::vector<Marks>& all, std::ostream& notes);

    /// As it was saved: with the same separator, encoding and line ends.
    std::string text() const;

private:
    std::optional<std::size_t> find(std::string_view heading) const;
    void requirePlainIds() const;
    void findCanvasColumn(const Lab& lab, const std::string& column, std::ostream& notes);
    void addCanvasColumn(const std::string& heading, int points);
    const Cells* pointsPossibleRow() const;
    std::string idIn(const Cells& row) const;
    Cells* rowOf(const Student& student);
    std::string maximumFor(const Cells& row) const;
    std::string markFor(const Marks& marks, const Cells& row) const;

    std::string file_;
    std::string byteOrderMark_;
    std::string lineEnd_;
    char separator_ = ',';
    std::vector<Cells> rows_;
    bool isMoodle_ = false;
    std::size_t idColumn_ = 0;
    std::size_t markColumn_ = 0;
};

}  // namespace eddy::lab
