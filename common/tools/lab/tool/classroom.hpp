#pragma once

// What an instructor does with a whole class.

#include "lab/tool/examiner.hpp"

namespace eddy::lab {

struct ClassRun {
    fs::path handIns;
    fs::path csv;
    /// Grade only this student, and take the others' rows from their reports.
    std::string only;

    /// Beside the CSV: "grades-reports" for "grades.csv".
    fs::path reports() const { return csv.parent_path() / (csv.stem().string() + "-reports"); }
};

/// Writes the CSV, and a text and a JSON report for each student.
void gradeClass(Examiner& examiner, const ClassRun& run, std::ostream& progress);

/// Writes each student's own lines to a folder of that name under `out`.
void exportOwnLines(const LabEditions& editions, const fs::path& handIns, const fs::path& out,
                    std::ostream& progress);

/// Writes the zip that Gradescope builds an autograder from.
void writeAutograder(const Course& course, int number, const fs::path& zip);

}  // namespace eddy::lab
