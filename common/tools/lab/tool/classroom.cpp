#include "lab/tool/classroom.hpp"

#include "lab/core/lab_error.hpp"
#include "lab/tool/csv.hpp"
#include "lab/tool/report.hpp"
#include "lab/tool/submission.hpp"
#include "lab/tool/zip.hpp"

namespace eddy::lab {
namespace {

using HandIns = std::multimap<std::string, fs::path>;

std::string shown(const std::string& student) {
    return std::string{trimmed(excerpt(student, 1))};
}

Grade gradeStudent(Examiner& examiner, const HandIns& handIns, const std::string& student) {
    const auto [first, end] = handIns.equal_range(student);
    if (std::next(first) != end) {
        return examiner.refused("there are two hand-ins: " + first->second.filename().string() +
                                " and " + std::next(first)->second.filename().string());
    }
    return examiner.grade(first->second);
}

}  // namespace

void gradeClass(Examiner& examiner, const ClassRun& run, std::ostream& progress) {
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

    std::map<std::string, fs::path> reports;
    std::size_t position = 0;
    for (const std::string& student : students) {
        const fs::path report = run.reports() / (student + ".json");
        ++position;
        if (run.only.empty() || run.only == student || !exists(report)) {
            progress << "[" << position << "/" << students.size() << "] " << shown(student) << ": "
                     << std::flush;
            const Grade grade = gradeStudent(examiner, handIns, student);
            const Lab& lab = examiner.labOf(grade);
            writeFile(report, jsonReport(lab, grade));
            writeFile(run.reports() / (student + ".txt"), textReport(lab, grade));
            progress << scoreOf(lab, grade.verdicts) << "/" << lab.points()
                     << (grade.refusal.empty() ? ", edition " + std::to_string(grade.edition)
                                               : ", refused: " + grade.refusal)
                     << "\n";
        }
        reports[student] = report;
    }
    writeFile(run.csv, classCsv(examiner.editions(), reports));
    progress << "The grades are in " << run.csv.string() << ", and the reports in "
             << run.reports().string() << "\n";
}

void exportOwnLines(const LabEditions& editions, const fs::path& handIns, const fs::path& out,
                    std::ostream& progress) {
    std::size_t exported = 0;
    for (const auto& [student, handIn] : listHandIns(handIns)) {
        try {
            const LabEditions::Edition& edition =
                editions.at(editions.candidatesFor(handIn).front());
            for (const auto& [path, text] : readSubmission(edition.lab, handIn)) {
                writeFile(out / student / fs::path{path}.filename(),
                          ownLines(text, edition.starter.at(path)));
            }
            ++exported;
        } catch (const LabError& refusal) {
            progress << "Left out " << shown(student) << ": " << excerpt(refusal.what(), 5);
        }
    }
    progress << "The own lines of " << exported << " students are in " << out.string() << "\n";
}

void writeAutograder(const Course& course, int number, const fs::path& zip) {
    // A mistake in any edition should show here, and not in Gradescope's build.
    const LabEditions checked{course, number, std::nullopt};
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
    for (const auto& [edition, folder] : course.overrides().folders()) {
        const std::string prefix = "overrides/" + Overrides::folderName(edition) + "/";
        files[prefix + "README.md"] = "Hand-ins of this edition are graded.\n";
        for (int each = 0; each <= number; ++each) {
            files.merge(
                readTree(course.overrides().of(edition, each), prefix + twoDigits(each) + "/"));
        }
    }
    writeZip(zip, files);
}

}  // namespace eddy::lab
