// What users stored with the first release must still open. The files are in tests/stored.

#include "lab/core/workspace.hpp"
#include "lab_fixture.hpp"

namespace eddy::testing {
namespace {

TEST_CASE_FIXTURE(LabFixture, "a workspace of format 1 updates, and keeps the learner's work") {
    unpackStored("workspace-1.tar.gz");
    const fs::path root = here / "lab-00";
    const auto answer = [&root] { return lab::fenced(readFile(root / kGreetingFile), "greeting"); };
    const std::optional<std::string> before = answer();
    REQUIRE(contains(before.value(), "my own answer"));

    REQUIRE(tool({"update", root}).status == 0);
    CHECK(answer() == before);
    CHECK(readFile(root / "notes.txt") == "My notes.\n");
    const Ran check = runIn(root, {"make", "check"});
    CAPTURE(check.output);
    CHECK(contains(check.output, "Score: 5/10"));
}

TEST_CASE("a manifest of format 1 is read whole") {
    const lab::Lab read =
        lab::readLab("chapters/03-spin-rebuild", fs::path{kStored} / "lab-1.toml", "");
    CHECK(read.title == "The spin and the rebuild");
    CHECK(read.points() == 100);
    CHECK(read.questions.size() == 3);
    CHECK(contains(read.extension, "name its ghost"));
    REQUIRE(read.tasks.size() == 4);
    CHECK(read.tasks[1].hours == 0.75);
    CHECK(read.tasks[1].hints.size() == 3);
    CHECK(read.tasks[1].tests == Lines{"backoff"});
    CHECK(contains(read.tasks[1].bodies.at(0).contract, "whether to rebuild"));
    CHECK(read.tasks[3].needs == Lines{"count", "backoff", "rebuild"});
}

}  // namespace
}  // namespace eddy::testing
