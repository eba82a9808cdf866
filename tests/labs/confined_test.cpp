#include "lab/core/confined.hpp"

#include "lab_fixture.hpp"

namespace eddy::testing {
namespace {

lab::Ending confine(const std::string& script, Duration time = kPatience) {
    const TemporaryFolder folder;
    return lab::runConfined({"bash", "-c", script}, folder.path(),
                            {.time = time, .memory = 64, .fileSize = 1, .stranger = true});
}

TEST_CASE("a program that passes a limit is stopped, and the limit is named") {
    CHECK(confine("exec sleep 600", 1s).excess == "it was still running after 1 s");
    CHECK(confine("exec yes").excess == "it wrote more than 1 MiB");
    CHECK(confine("x=$(head -c 100000000 /dev/zero | tr '\\0' x); sleep 600; echo").excess ==
          "it used more than 64 MiB");
}

TEST_CASE("a stranger is not root, has a cap on processes, and sees nothing of our environment") {
    const Lines lines = splitLines(confine("id -u; ulimit -Hu; printenv HOME || echo bare").output);
    REQUIRE(lines.size() == 3);
    CHECK(lines[0] != "0");
    CHECK(lines[1] != "unlimited");
    CHECK(lines[2] == "bare");
}

TEST_CASE("a process that has detached itself is ended too") {
    const lab::Ending ending = confine(
        "setsid bash -c 'echo $$ > id; exec sleep 600' & until [ -s id ]; do :; done; cat id");
    REQUIRE(ending.succeeded());
    CHECK_FALSE(fs::exists("/proc/" + std::to_string(std::stoi(ending.output))));
}

}  // namespace
}  // namespace eddy::testing
