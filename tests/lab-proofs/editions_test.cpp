// What users stored with the first release, graded and built in full. See tests/stored/README.txt.

#include "proof_fixture.hpp"

namespace eddy::testing {
namespace {

struct ReleasedFixture : ProofFixture {
    ReleasedFixture() { unpackStored("workspace-1-lab-04.tar.gz"); }

    std::string grade(Lines arguments) const {
        arguments.insert(arguments.begin(), {"grade", "4", "--cache", sharedCache()});
        return mustRun(arguments);
    }

    static void checkBuilds(const fs::path& workspace) {
        const std::string output = runIn(workspace, {"make", "check"}).output;
        CHECK_MESSAGE(contains(output, "Score: "), output);
    }

    fs::path root = here / "lab-04";
    fs::path handIn = fs::path{kStored} / "hand-in-1-lab-04.zip";
};

TEST_CASE_FIXTURE(ReleasedFixture, "a released hand-in gets its grade from released overrides") {
    const std::string report = grade({handIn, "--overrides", fs::path{kStored} / "overrides-1"});
    CAPTURE(report);
    CHECK(contains(report, "Graded as edition 1"));
    CHECK(contains(report, "A hidden test failed: the turns stay in order"));
    CHECK(contains(report, "Score: 40/125"));
}

TEST_CASE_FIXTURE(ReleasedFixture,
                  "a released zip, folder or loose files get their grade in a mixed class") {
    writeFile(here / "class/zipped.zip", readFile(handIn));
    for (const char* name : {"round_robin.cpp", "transport.cpp", "nio_message_unsafe.cpp"}) {
        writeFile(here / "class/loose" / name, readFile(root / "chapters/04-acceptor/src" / name));
    }
    fs::rename(root, here / "class/folder");
    REQUIRE(tool({"start", "4", "class/new", "--solved"}).status == 0);

    grade({"class", "--csv", "grades.csv"});
    const Lines rows = splitLines(readFile(here / "grades.csv"));
    REQUIRE(rows.size() == 5);
    CHECK(rows[0].starts_with("student,round-robin,register,close,accept,"));
    for (const std::string& row : {rows[1], rows[2], rows[4]}) {
        CHECK_MESSAGE((contains(row, ",10,25,0,0,") && row.ends_with(",35,100,,1,")), row);
    }
    CHECK(contains(rows[3], ",100,100,," + std::to_string(course.edition()) + ",life accept"));
}

TEST_CASE_FIXTURE(ReleasedFixture,
                  "a released workspace updates, builds, and loses no line or mark") {
    const Ran update = tool({"update", root});
    REQUIRE_MESSAGE(update.status == 0, update.output);
    std::string kept;
    for (const auto& [path, text] : lab::readTree(root / "kept", "")) {
        kept += text;
    }
    for (const char* words : {"find", "turns", "helper", "registration", "way out"}) {
        CHECK_MESSAGE(contains(kept, std::string{"my own "} + words), words);
    }
    CHECK(readFile(root / "notes.txt") == "My notes.\n");
    CHECK(contains(update.output, "changed shape"));
    checkBuilds(root);
    CHECK(contains(grade({root / "kept/edition-1/lab-04.zip"}), "Score: 35/100"));
}

TEST_CASE_FIXTURE(ReleasedFixture,
                  "a released workspace stays on its edition, and keeps its score") {
    REQUIRE(tool({"update", root, "--edition", "1"}).status == 0);
    fs::remove(root /
               "build/coach");  // as in a clone: today's coach must build on edition 1's code
    const Ran check = runIn(root, {"make", "check"});
    CHECK_MESSAGE(contains(check.output, "Score: 35/100"), check.output);
}

TEST_CASE_FIXTURE(ReleasedFixture, "a released workspace leads to a next lab that builds") {
    const Ran next = tool({"next", root});
    REQUIRE_MESSAGE(next.status == 0, next.output);
    for (const std::string function : {"find", "next", "register0", "failRegistration"}) {
        CHECK_MESSAGE(contains(next.output, "  " + function + ", from chapters/"), next.output);
    }
    checkBuilds(here / "lab-05");
}

}  // namespace
}  // namespace eddy::testing
