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
    CHECK(confine("exec sleep 600", -1s).excess == "the time for this task had run out");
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

// In the sandbox a process has another number, so it is known by a lock that it holds.
TEST_CASE("a process that has detached itself is ended too") {
    for (const bool stranger : {false, true}) {
        const TemporaryFolder folder;
        const lab::Ending ending = lab::runConfined(
            {"bash", "-c",
             "setsid flock lock bash -c '> held; exec sleep 600' & until [ -e held ]; do :; done"},
            folder.path(), {.time = kPatience, .memory = 64, .fileSize = 1, .stranger = stranger});
        REQUIRE(ending.succeeded());
        CHECK(runIn(folder.path(), {"flock", "--nonblock", "lock", "true"}).status == 0);
    }
}

TEST_CASE("a stranger reaches our files and our ports only where there is no sandbox") {
    const OpenFolder ours;
    writeFile(ours.path() / "marks", "secret");
    permissions(ours.path() / "marks", fs::perms::others_read, fs::perm_options::add);
    CHECK(confine("cat " + (ours.path() / "marks").string()).succeeded() == !lab::hasSandbox());

    const Socket listener = Socket::listeningOn(loopback());
    const std::string port = std::to_string(listener.localAddress().port());
    CHECK(confine(": > /dev/tcp/127.0.0.1/" + port).succeeded() == !lab::hasSandbox());
}

}  // namespace
}  // namespace eddy::testing
