// Whose work each entry of a class's folder is.

#include "lab/tool/hand_ins.hpp"

#include "lab/tool/submission.hpp"
#include "lab_fixture.hpp"

namespace eddy::testing {
namespace {

struct ClassFixture : LabFixture {
    /// A zip whose task file holds `text`.
    std::string zipOf(const std::string& text) const {
        lab::writeZip(here / "own.zip", {{"greeting.cpp", text}});
        return readFile(here / "own.zip");
    }

    std::string workIn(const lab::HandIn& handIn) const {
        return handIn.problem.empty()
                   ? std::string{trimmed(readSubmission(lab, handIn.path).at(kGreetingFile))}
                   : handIn.problem;
    }

    Lines rowsAt(const fs::path& place) const {
        const lab::HandIns handIns{place};
        Lines rows;
        for (const lab::HandIn& handIn : handIns.all()) {
            const lab::Student& student = handIn.student;
            rows.push_back(student.name + "|" + student.id + (student.late ? "|late|" : "||") +
                           workIn(handIn));
        }
        return rows;
    }

    /// They must be the same from a folder, from its files in a zip, and from a zip of the folder.
    Lines rowsOf(const Files& entries) const {
        writeTree(here / "class", entries);
        lab::writeZip(here / "bulk.zip", entries);
        REQUIRE(runIn(here, {"cmake", "-E", "tar", "cf", "whole.zip", "--format=zip", "class"})
                    .status == 0);
        Lines rows = rowsAt(here / "class");
        CHECK(rowsAt(here / "bulk.zip") == rows);
        CHECK(rowsAt(here / "whole.zip") == rows);
        return rows;
    }

    lab::Lab lab = course.lab(0);
};

TEST_CASE_FIXTURE(ClassFixture, "Canvas's names give one row a student, from the newest upload") {
    CHECK(rowsOf({{"ada_11_99_lab-00.zip", zipOf("old")},
                  {"ada_LATE_11_100_lab-00-1.zip", zipOf("new")},
                  {"ada_11_101_essay.pdf", "x"},
                  {"ada_12_102_lab-00.zip", zipOf("namesake")},
                  {"bo_13_103_greeting.cpp", "old"},
                  {"bo_13_104_greeting-1.cpp", "loose"},
                  {"bo_13_105_helper.hpp", "x"},
                  {"cy_14_106_lab_00_final.zip", zipOf("zipped")},
                  {"cy_14_107_eddy-edition.json", "{}"},
                  {"di_15_text.html", "x"}}) ==
          Lines{"ada|11|late|new", "ada|12||namesake", "bo|13||loose", "cy|14||zipped",
                "di|15||di_15_text.html is neither an archive nor a source"});
}

TEST_CASE_FIXTURE(ClassFixture, "Moodle's names give one row a student, in folders or not") {
    CHECK(rowsOf({{"Ada King_21_assignsubmission_file/lab-00.zip", zipOf("zipped")},
                  {"Ada King_21_assignsubmission_onlinetext/onlinetext.html", "x"},
                  {"Bo Ng_22_assignsubmission_file_/greeting.cpp", "loose"},
                  {"Bo Ng_22_assignsubmission_onlinetext_/onlinetext.html", "x"},
                  {"Cy_23_assignsubmission_file_greeting.cpp", "flat"},
                  {"Cy_23_assignsubmission_onlinetext_onlinetext.html", "x"},
                  {"Di_24_assignsubmission_file_lab-00.zip", zipOf("flat zip")},
                  {"Di_24_assignsubmission_file_scratch.cpp", "x"}}) ==
          Lines{"Ada King|21||zipped", "Bo Ng|22||loose", "Cy|23||flat", "Di|24||flat zip"});
}

TEST_CASE_FIXTURE(ClassFixture, "other entries are named after students, and a tie is refused") {
    writeFile(here / "bo/greeting.cpp", "tarred");
    REQUIRE(runIn(here, {"tar", "czf", "bo.tar.gz", "bo"}).status == 0);
    CHECK(rowsOf({{"ada.king/greeting.cpp", "folder"},
                  {"bo.tar.gz", readFile(here / "bo.tar.gz")},
                  {"cy.zip", zipOf("one")},
                  {"cy/greeting.cpp", "other"},
                  {".DS_Store", "x"}}) ==
          Lines{"ada.king|||folder", "bo|||tarred", "cy|||there are two hand-ins: cy and cy.zip"});
}

}  // namespace
}  // namespace eddy::testing
