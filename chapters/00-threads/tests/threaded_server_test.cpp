#include "threaded_server.hpp"

#include "testing/test.hpp"

namespace eddy::testing {
namespace {

TEST_CASE("with a thread each, a silent client holds nobody up") {
    const ch00::ThreadedServer server{loopback(), 2};
    Peer silent{server.address()};
    Peer talker{server.address()};
    CHECK(talker.roundTrip("hello") == "hello");
    CHECK(silent.roundTrip("at last") == "at last");
}

TEST_CASE("with one thread, the second client is connected, and is answered when the first goes") {
    const ch00::ThreadedServer server{loopback(), 1};
    Peer first{server.address()};
    CHECK(first.roundTrip("one") == "one");
    Peer second{server.address()};
    second.send("two");
    CHECK(first.roundTrip("still here") == "still here");
    CHECK_FALSE(second.hasInputWithin(0s));
    first.close();
    CHECK(second.receive(3) == "two");
}

TEST_CASE("the server stops, though one thread sleeps in recv and another in send") {
    auto server = std::make_unique<ch00::ThreadedServer>(loopback(), 3);
    Peer silent{server->address()};
    CHECK(silent.roundTrip("hello") == "hello");
    Peer deaf{server->address(), 4096};
    CHECK(deaf.sendUntilStalled(pattern(kMiB), 256 * kMiB, 50ms) < 256 * kMiB);
    server.reset();
    CHECK(silent.receiveAll().empty());
}

}  // namespace
}  // namespace eddy::testing
