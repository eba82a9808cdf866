#pragma once

#include "lab/tool/hand_ins.hpp"
#include "lab/tool/lab_editions.hpp"

namespace eddy::lab {

/// One student's result.
struct Marks {
    Student student;
    int edition = kFirstEdition;
    /// By task.
    std::map<std::string, int> scores;
    int total = 0;
    int most = 0;
    std::string refusal;
    /// The tasks whose answers are the same as the reference.
    std::vector<std::string> copied;
};

/// Reads the file of a `jsonReport`. Throws LabError if it was for other tasks.
Marks readMarks(const LabEditions& editions, const Student& student, const fs::path& report);

/// A row for each student, and a column for every task of each edition that was graded.
std::string classCsv(const LabEditions& editions, const std::vector<Marks>& rows);

}  // namespace eddy::lab
