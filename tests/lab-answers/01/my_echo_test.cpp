#include <poll.h>

#include "echo.hpp"
#include "testing/test.hpp"

namespace eddy::testing {
namespace {

/// `connection.arrive("hi")` puts bytes in `ours`. Then `echo.onReadable(connection.ours)` is one
/// call from the loop, and `connection.peer` can receive what it sent.
struct MyEchoFixture {
    using Next = ch01::Echo::Next;

    Connection connection = Connection::open();
    ch01::Echo echo;
};

// lab: begin tests
TEST_CASE_FIXTURE(MyEchoFixture, "any bytes come back, with one read") {
    const std::string bytes{"a\0b", 3};
    connection.arrive(bytes);
    const std::size_t before = callCount(Call::Recv);
    CHECK(echo.onReadable(connection.ours) == Next::Read);
    CHECK(callCount(Call::Recv) == before + 1);
    connection.ours.close();
    CHECK(connection.peer.receiveAll() == bytes);
}

TEST_CASE_FIXTURE(MyEchoFixture, "nothing yet is not the end, and the end is") {
    CHECK(echo.onReadable(connection.ours) == Next::Read);
    connection.peer.close();
    REQUIRE(waitFor(connection.ours.fd(), POLLIN));
    CHECK(echo.onReadable(connection.ours) == Next::Close);
}

TEST_CASE_FIXTURE(MyEchoFixture,
                  "what short writes leave is sent once, and nothing is read meanwhile") {
    connection.arrive("abcde");
    {
        const FailingCalls full{Call::Send, {EAGAIN}};
        REQUIRE(echo.onReadable(connection.ours) == Next::Write);
    }
    const ShortCalls twoAtATime{2};
    REQUIRE(echo.onWritable(connection.ours) == Next::Write);
    REQUIRE(echo.onWritable(connection.ours) == Next::Write);
    REQUIRE(echo.onWritable(connection.ours) == Next::Read);
    connection.ours.close();
    CHECK(connection.peer.receiveAll() == "abcde");
}

TEST_CASE_FIXTURE(MyEchoFixture, "an error in either direction closes") {
    connection.arrive("x");
    const FailingCalls failingReads{Call::Recv, {ECONNRESET}};
    CHECK(echo.onReadable(connection.ours) == Next::Close);
    const FailingCalls failingWrites{Call::Send, {EAGAIN, EPIPE}};
    REQUIRE(echo.onReadable(connection.ours) == Next::Write);
    CHECK(echo.onWritable(connection.ours) == Next::Close);
}
// lab: end tests

}  // namespace
}  // namespace eddy::testing
