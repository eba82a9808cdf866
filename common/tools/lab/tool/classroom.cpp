#include "lab/tool/classroom.hpp"

#include <algorithm>

#include "lab/core/lab_error.hpp"
#include "lab/tool/report.hpp"
#include "lab/tool/roster.hpp"
#include "lab/tool/workers.hpp"

namespace eddy::lab {
namespace {

fs::path reportOf(const ClassRun& run, const HandIn& handIn, const char* suffix = ".json") {
    return run.reports() / (handIn.student.key() + suffix);
}

std::vector<HandIn> stillToGrade(const ClassRun& run, std::vector<HandIn> handIns) {
    const auto isChosen = [&run](const HandIn& handIn) {
        const Student& student = handIn.student;
        return run.only.empty() || run.only == student.name || run.only == student.id ||
               run.only == student.key();
    };
    if (std::ranges::none_of(handIns, isChosen)) {
        throw LabError{run.handIns.string() + " has no hand-in from '" + run.only + "'"};
    }
    std::erase_if(handIns, [&](const HandIn& handIn) {
        return !isChosen(handIn) && exists(reportOf(run, handIn));
    });
    return handIns;
}

void writeReports(const Examiner& examiner, const ClassRun& run, const HandIn& handIn,
                  const Grade& grade) {
    writeFile(reportOf(run, handIn), jsonReport(examiner.labOf(grade), grade));
    writeFile(reportOf(run, handIn, ".txt"), textReport(examiner.labOf(grade), grade));
}

std::string summaryOf(const Marks& marks) {
    return std::string{trimmed(excerpt(marks.student.key(), 1))} + ": " +
           std::to_string(marks.total) + "/" + std::to_string(marks.most) +
           (marks.refusal.empty() ? ", edition " + std::to_string(marks.edition)
                                  : ", refused: " + marks.refusal) +
           (marks.student.late ? ", late" : "") +
           (marks.copied.empty() ? ""
                                 : ", the same as the reference in " + joined(marks.copied, " "));
}

void gradeEach(Examiner& examiner, const ClassRun& run, const std::vector<HandIn>& handIns,
               std::ostream& progress) {
    for (const HandIn& handIn : handIns) {
        examiner.prepareFor(handIn.path);  // once, and not in every worker
    }
    std::size_t finished = 0;
    const auto work = [&](std::size_t i) {
        const HandIn& handIn = handIns[i];
        writeReports(examiner, run, handIn,
                     handIn.problem.empty() ? examiner.grade(handIn.path)
                                            : examiner.refused(handIn.problem));
    };
    const auto done = [&](std::size_t i, bool succeeded) {
        const HandIn& handIn = handIns[i];
        if (!succeeded) {
            writeReports(
                examiner, run, handIn,
                examiner.refused("the grader itself failed; grade this one again with --only"));
        }
        progress << "[" << ++finished << "/" << handIns.size() << "] "
                 << summaryOf(readMarks(examiner.editions(), handIn.student, reportOf(run, handIn)))
                 << "\n"
                 << std::flush;
    };
    inWorkers(handIns.size(), run.jobs, work, done);
}

}  // namespace

void gradeClass(Examiner& examiner, const ClassRun& run, std::ostream& progress) {
    std::optional<Roster> roster;
    std::set<fs::path> ours{weakly_canonical(absolute(run.csv)),
                            weakly_canonical(absolute(run.reports()))};
    if (!run.roster.empty()) {
        roster.emplace(run.roster, examiner.editions().usual().lab, run.column, progress);
        ours.insert(canonical(run.roster));
    }
    const HandIns handIns{run.handIns, ours};
    gradeEach(examiner, run, stillToGrade(run, handIns.all()), progress);

    std::vector<Marks> marks;
    for (const HandIn& handIn : handIns.all()) {
        marks.push_back(readMarks(examiner.editions(), handIn.student, reportOf(run, handIn)));
    }
    if (roster) {
        roster->fillIn(marks, progress);
        writeFile(run.csv, roster->text());
    }
    writeFile(roster ? run.reports() / "tasks.csv" : run.csv, classCsv(examiner.editions(), marks));
    progress << "The grades are in " << run.csv.string() << ", and the reports in "
             << run.reports().string() << "\n";
}

}  // namespace eddy::lab
