#include "echo.hpp"

#include <poll.h>

#include "testing/test.hpp"

namespace eddy::testing {
namespace {

using Next = ch01::Echo::Next;

struct EchoFixture {
    Connection connection = Connection::open();
    ch01::Echo echo;
};

TEST_SUITE_BEGIN("echo");

TEST_CASE_FIXTURE(EchoFixture, "the echo sends back what it reads, and reads on") {
    connection.arrive("hello");
    CHECK(echo.onReadable(connection.ours) == Next::Read);
    CHECK(connection.peer.receive(5) == "hello");
}

TEST_CASE_FIXTURE(EchoFixture, "a read that finds nothing is not the end of the stream") {
    CHECK(echo.onReadable(connection.ours) == Next::Read);
}

TEST_CASE_FIXTURE(EchoFixture, "the end of the stream or a reset closes the connection") {
    SUBCASE("end") {
        connection.peer.close();
    }
    SUBCASE("reset") {
        connection.peer.reset();
    }
    REQUIRE(waitFor(connection.ours.fd(), POLLIN));
    CHECK(echo.onReadable(connection.ours) == Next::Close);
}

TEST_CASE_FIXTURE(EchoFixture, "bytes that a full socket refuses are kept until there is room") {
    connection.arrive("hello");
    const FailingCalls full{Call::Send, {EAGAIN, EAGAIN}};
    REQUIRE_MESSAGE(echo.onReadable(connection.ours) == Next::Write,
                    "with bytes unsent, wait for room and do not read");
    REQUIRE(echo.onWritable(connection.ours) == Next::Write);
    REQUIRE(echo.onWritable(connection.ours) == Next::Read);
    CHECK(connection.peer.receive(5) == "hello");
}

TEST_CASE_FIXTURE(EchoFixture, "a short write loses no byte and repeats none") {
    connection.ours.set(kSoSndBuf, 2048);
    const std::string bytes = pattern(400 * kKiB);
    constexpr std::size_t kBurst = 40 * kKiB;
    std::string echoed;
    for (std::size_t sent = 0; sent < bytes.size(); sent += kBurst) {
        connection.arrive(bytes.substr(sent, kBurst));
        for (Next next = Next::Read;
             next == Next::Write || waitFor(connection.ours.fd(), POLLIN, 0s);) {
            next = next == Next::Read ? echo.onReadable(connection.ours)
                                      : echo.onWritable(connection.ours);
            while (connection.peer.hasInputWithin(0s)) {
                echoed += connection.peer.receiveSome();
            }
            REQUIRE_MESSAGE(echoed.size() <= sent + kBurst, "some bytes were sent twice");
        }
    }
    connection.ours.close();
    echoed += connection.peer.receiveAll();
    CHECK_MESSAGE(echoed.size() == bytes.size(), "write() may take only some of the bytes");
    CHECK((echoed == bytes));
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
