#include "lab/tool/classroom.hpp"

#include "lab/core/lab_error.hpp"
#include "lab/tool/kit.hpp"
#include "lab/tool/report.hpp"
#include "lab/tool/submission.hpp"
#include "lab/tool/zip.hpp"

namespace eddy::lab {
namespace {

using HandIns = std::multimap<std::string, fs::path>;

std::string shown(const std::string& student) {
    return std::string{trimmed(excerpt(student, 1))};
}

Grade gradeStudent(Grader& grader, const HandIns& handIns, const std::string& student) {
    const auto [first, end] = handIns.equal_range(student);
    if (std::next(first) != end) {
        return grader.refused("there are two hand-ins: " + first->second.filename().string() +
                              " and " + std::next(first)->second.filename().string());
    }
    return grader.grade(first->second);
}

}  // namespace

void gradeClass(Grader& grader, const ClassRun& run, std::ostream& progress) {
    const Lab& lab = grader.lab();
    HandIns handIns = listHandIns(run.handIns);
    std::erase_if(handIns, [&run](const auto& handIn) {  // our own output may be in that folder
        const fs::path path = weakly_canonical(handIn.second);
        return path == weakly_canonical(absolute(run.csv)) ||
               path == weakly_canonical(absolute(run.reports()));
    });
    std::set<std::string> students;
    for (const auto& [student, path] : handIns) {
        students.insert(student);
    }
    if (students.empty() || (!run.only.empty() && !students.contains(run.only))) {
        throw LabError{run.handIns.string() + " has no hand-in" +
                       (run.only.empty() ? "s" : " from '" + run.only + "'")};
    }

    std::string csv = csvHeader(lab);
    std::size_t position = 0;
    for (const std::string& student : students) {
        const fs::path report = run.reports() / (student + ".json");
        ++position;
        if (run.only.empty() || run.only == student || !exists(report)) {
            progress << "[" << position << "/" << students.size() << "] " << shown(student) << ": "
                     << std::flush;
            const Grade grade = gradeStudent(grader, handIns, student);
            writeFile(report, jsonReport(lab, grade));
            writeFile(run.reports() / (student + ".txt"), textReport(lab, grade));
            progress << scoreOf(lab, grade.verdicts) << "/" << lab.points()
                     << (grade.refusal.empty() ? "" : ", refused: " + grade.refusal) << "\n";
        }
        csv += csvRow(lab, student, report);
    }
    writeFile(run.csv, csv);
    progress << "The grades are in " << run.csv.string() << ", and the reports in "
             << run.reports().string() << "\n";
}

void exportOwnLines(const Course& course, int number, const fs::path& handIns, const fs::path& out,
                    std::ostream& progress) {
    const Lab lab = course.lab(number);
    const Files starter = starterOf(lab, course.chapter(number));
    std::size_t exported = 0;
    for (const auto& [student, handIn] : listHandIns(handIns)) {
        try {
            for (const auto& [path, text] : readSubmission(lab, handIn)) {
                writeFile(out / student / fs::path{path}.filename(),
                          ownLines(text, starter.at(path)));
            }
            ++exported;
        } catch (const LabError& refusal) {
            progress << "Left out " << shown(student) << ": " << excerpt(refusal.what(), 5);
        }
    }
    progress << "The own lines of " << exported << " students are in " << out.string() << "\n";
}

void writeAutograder(const Course& course, int number, const fs::path& zip) {
    course.lab(number);  // a mistake should show here, and not in Gradescope's build
    Files files = readTree(course.root() / "common/tools/lab/gradescope", "");
    files["lab-number"] = std::to_string(number) + "\n";
    for (const std::string folder : {"chapters", "common", "docs"}) {
        files.merge(readTree(course.root() / folder, "course/" + folder + "/"));
    }
    std::erase_if(files, [](const auto& file) { return file.first.ends_with(".png"); });
    for (const std::string file : {"CMakeLists.txt", "LICENSE"}) {
        files["course/" + file] = readFile(course.root() / file);
    }
    files["overrides/README.md"] = "The instructor's changes, if there are any.\n";
    for (int each = 0; each <= number; ++each) {
        files.merge(readTree(course.overridesOf(each), "overrides/" + twoDigits(each) + "/"));
    }
    writeZip(zip, files);
}

}  // namespace eddy::lab
