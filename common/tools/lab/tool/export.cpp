#include "lab/tool/export.hpp"

#include <algorithm>

#include "lab/core/lab_error.hpp"
#include "lab/tool/hand_ins.hpp"
#include "lab/tool/submission.hpp"

namespace eddy::lab {
namespace {

/// MOSS takes the files of one folder as one program, and does not look below it.
void writeFlat(const fs::path& folder, const std::string& path, const std::string& text,
               const std::string& prefix = "") {
    std::string name = path.starts_with("chapters/") ? fs::path{path}.filename().string()
                                                     : path.substr(path.find('/') + 1);
    std::ranges::replace(name, '/', '-');
    writeFile(folder / (prefix + name), text);
}

void writeCourse(const LabEditions::Edition& edition, const fs::path& out, bool isMixed) {
    const std::string prefix =
        isMixed ? "edition-" + std::to_string(edition.course.edition()) + "-" : "";
    const Files reference = edition.course.chapter(edition.lab.number);
    for (const std::string& path : edition.lab.taskFiles()) {
        writeFlat(out / "_base", path, edition.starter.at(path), prefix);
        writeFlat(out / "_reference", path, reference.at(path), prefix);
    }
}

}  // namespace

void exportClass(const LabEditions& editions, const fs::path& handIns, const fs::path& out,
                 std::ostream& progress) {
    const HandIns found{handIns, {weakly_canonical(absolute(out))}};
    std::set<int> used;
    std::size_t exported = 0;
    for (const HandIn& handIn : found.all()) {
        try {
            if (!handIn.problem.empty()) {
                throw LabError{handIn.problem};
            }
            const int edition = editions.candidatesFor(handIn.path).front();
            for (const auto& [path, text] : readSubmission(editions.at(edition).lab, handIn.path)) {
                writeFlat(out / handIn.student.key(), path, text);
            }
            used.insert(edition);
            ++exported;
        } catch (const LabError& refusal) {
            progress << "Left out " << excerpt(handIn.student.key() + ": " + refusal.what(), 5);
        }
    }
    for (const int edition : used) {
        writeCourse(editions.at(edition), out, used.size() > 1);
    }
    progress << "The work of " << exported << " students is in " << out.string()
             << (editions.usual().lab.project ? "\n" : ". The base code is in _base there.\n");
}

}  // namespace eddy::lab
