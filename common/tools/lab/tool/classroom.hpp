#pragma once

#include "lab/tool/examiner.hpp"

namespace eddy::lab {

struct ClassRun {
    /// A folder, or a zip.
    fs::path handIns;
    fs::path csv;
    /// Grade only the student with this name or ID, and take the others' rows from their reports.
    std::string only;
    /// If there is one, `csv` is this with the marks in `column`.
    fs::path roster;
    std::string column;
    std::size_t jobs = 1;

    /// Beside the CSV: "grades-reports" for "grades.csv".
    fs::path reports() const { return csv.parent_path() / (csv.stem().string() + "-reports"); }
};

/// Writes the CSV, and a text and a JSON report for each student.
void gradeClass(Examiner& examiner, const ClassRun& run, std::ostream& progress);

}  // namespace eddy::lab
