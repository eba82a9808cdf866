#include "lab/tool/roster.hpp"

#include "lab_fixture.hpp"

namespace eddy::testing {
namespace {

/// Canvas's gradebook, with `ada` and `bo` as their marks for lab 4.
std::string canvasWith(const std::string& ada, const std::string& bo) {
    return "Student,ID,SIS Login ID,Section,Lab 4 (70),Lab 40 (71),Lab 4 Current Score\n"
           "    Points Possible,,,,20.00,5.00,(read only)\n"
           "\"King, Ada\",11,aking,A," +
           ada + ",3.00,60\n\"Ng, Bo\",12,bng,A," + bo + ",,\n";
}

std::string moodleWith(const std::string& ada) {
    return "Identifier,Full name,Status,Grade,Maximum grade,Feedback comments\n"
           "Participant 11,Ada King,Submitted for grading - 2 hours late," +
           ada + ",50.00,\"Good,\nso far\"\nParticipant 12,Bo Ng,No submission,,50.00,\n";
}

struct RosterFixture : LabFixture {
    std::string filled(const std::string& roster, const std::string& column = "") {
        writeFile(here / "roster.csv", roster);
        lab::Roster read{here / "roster.csv", lab, column, progress};
        read.fillIn(marks, progress);
        return read.text();
    }

    std::string mistakeIn(const std::string& roster, const std::string& column = "") {
        return errorFrom([&] { filled(roster, column); });
    }

    lab::Lab lab = course.lab(4);
    std::vector<lab::Marks> marks{{.student = {"kingada", "11"}, .total = 77, .most = 100}};
};

TEST_CASE_FIXTURE(RosterFixture, "Canvas's gradebook gets the marks on its scale, and no more") {
    CHECK(filled(canvasWith("1", "9")) == canvasWith("15.4", "9"));
    CHECK(contains(progress.str(), "1 in the roster handed nothing in"));
}

TEST_CASE_FIXTURE(RosterFixture, "Moodle's worksheet gets the marks, and tells who was late") {
    CHECK(filled(moodleWith("")) == moodleWith("38.5"));
    CHECK(marks[0].student.late);
}

TEST_CASE_FIXTURE(RosterFixture, "a roster is written back as a spreadsheet saved it") {
    CHECK(filled(savedOnWindows(canvasWith("", ""))) == savedOnWindows(canvasWith("15.4", "")));
    const std::string head = "Student;ID;Lab 04 (70)\r\nPoints Possible;;\"20,00\"\r\n";
    CHECK(filled(head + "Zo\xEB;11\r\n;;\r\n") == head + "Zo\xEB;11;\"15,4\"\r\n;;\r\n");
    CHECK(filled("Student\tID\tLab4\nAda\t11\t\n") == "Student\tID\tLab4\nAda\t11\t77\n");
}

TEST_CASE_FIXTURE(RosterFixture, "an ID that a spreadsheet has reformatted is nobody else's") {
    for (const std::string id : {"\"1,011\"", "1.2E+11", "2.11"}) {
        CHECK(contains(mistakeIn("Student,ID,Lab 4\nBo," + id + ",\n"), "row 2 has the ID"));
    }
}

TEST_CASE_FIXTURE(RosterFixture, "a mark is never put on a scale that had to be guessed") {
    const auto outOf = [](const std::string& most) {
        return "ID,Lab 4,Student\n,\"" + most + "\",Points Possible\n11,,Ada\n";
    };
    CHECK(filled(outOf("10")).ends_with("\n11,7.7,Ada\n"));
    for (const std::string most : {"1,000.00", "1,000", "#REF!"}) {
        CHECK(contains(mistakeIn(outOf(most)), "has '" + most + "' as the maximum mark"));
    }
    CHECK(filled(outOf("")).ends_with("\n11,77,Ada\n"));
    CHECK(contains(progress.str(), "gives no maximum, so the marks are out of 100"));
}

TEST_CASE_FIXTURE(RosterFixture, "a hand-in with no ID is matched by any cell that is unique") {
    marks = {{.student = {"BNG"}, .total = 100, .most = 100},
             {.student = {"A"}, .total = 50, .most = 100},
             {.student = {"cy", "13"}, .total = 60, .most = 100}};
    CHECK(filled(canvasWith("", "")) == canvasWith("", "20"));
    CHECK(contains(progress.str(), "enter their 50 yourself: A\n"));
    CHECK(contains(progress.str(), "enter their 60 yourself: cy_13\n"));
}

TEST_CASE_FIXTURE(RosterFixture, "Canvas's column is named, found by the lab's number, or added") {
    const std::string two = "Student,ID,Lab 4 (1),Lab 4 oral (2)\nAda,11,,";
    CHECK(contains(mistakeIn(two), "choose one with --column"));
    CHECK(contains(mistakeIn(two, "Quiz"), "has no column 'Quiz'"));
    CHECK(filled(two, "lab 4 oral") == two + "77\n");
    CHECK(filled("Student,ID,Quiz (1)\nPoints Possible,,5\nAda,11,4\n") ==
          "Student,ID," + lab.heading() + ",Quiz (1)\nPoints Possible,,100,5\nAda,11,77,4\n");
}

TEST_CASE_FIXTURE(RosterFixture, "a file that is no roster is refused, with the cause") {
    CHECK(contains(mistakeIn(""), "is neither Canvas's"));
    CHECK(contains(mistakeIn("name,mark\nAda,3\n"), "is neither Canvas's"));
    CHECK(contains(mistakeIn("Student,ID\n\"Ada,11\n"), "row 2 has a stray or missing quote"));
}

TEST_CASE_FIXTURE(RosterFixture, "a name in a roster cannot run as a formula") {
    CHECK(filled("Student,ID,Lab 4\n=A1,11,\n") == "Student,ID,Lab 4\n'=A1,11,77\n");
}

}  // namespace
}  // namespace eddy::testing
