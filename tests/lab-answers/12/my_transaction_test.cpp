#include "command_fixture.hpp"
#include "limits.hpp"

namespace eddy::testing {
namespace {

/// One client. `run({"SET", "k", "v"})` returns the reply without its last CRLF, such as "+OK", and
/// `keys` has room for 20 MiB.
struct MyTransactionFixture : CommandFixture {};

// lab: begin tests
TEST_CASE_FIXTURE(MyTransactionFixture, "a failure stops nothing, and nor does a second MULTI") {
    run({"MULTI"});
    run({"SET", "k", "v"});
    run({"MULTI"});
    run({"INCR", "k"});
    run({"APPEND", "k", "w"});
    const std::string reply = run({"EXEC"});
    CHECK(reply.starts_with("*3\r\n+OK\r\n-"));
    CHECK(reply.ends_with(":2"));
}

TEST_CASE_FIXTURE(MyTransactionFixture, "a refusal spoils it, before or after the good commands") {
    run({"MULTI"});
    run({"GET"});
    run({"SET", "k", "v"});
    CHECK(run({"EXEC"}).starts_with("-EXECABORT"));
    CHECK(run({"GET", "k"}) == "$-1");
}

TEST_CASE_FIXTURE(MyTransactionFixture, "DISCARD ends even one that is spoiled") {
    run({"MULTI"});
    run({"NONSENSE"});
    run({"DISCARD"});
    CHECK(run({"PING"}) == "+PONG");
}

TEST_CASE_FIXTURE(MyTransactionFixture, "the limit on bytes is for all the commands together") {
    const std::string large(12 * kMiB, 'x');
    run({"MULTI"});
    run({"ECHO", large});
    run({"ECHO", large});
    CHECK(run({"ECHO", large}).starts_with("-"));
    CHECK(run({"EXEC"}).starts_with("-EXECABORT"));
}

TEST_CASE_FIXTURE(MyTransactionFixture, "past the reply's limit, reads fail and writes run") {
    keys.set("large", std::string(12 * kMiB, 'x'));
    run({"MULTI"});
    for (int i = 0; i < 4; ++i) {
        run({"GET", "large"});
    }
    run({"SET", "k", "v"});
    const std::string reply = run({"EXEC"});
    CHECK(reply.size() < 40 * kMiB);
    CHECK(contains(reply.substr(reply.size() - 200), "\r\n-"));
    CHECK(run({"GET", "k"}) == "$1\r\nv");
}
// lab: end tests

}  // namespace
}  // namespace eddy::testing
