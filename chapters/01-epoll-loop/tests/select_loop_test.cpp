#include "background_echo.hpp"
#include "testing/test.hpp"

namespace eddy::testing {
namespace {

TEST_CASE("a silent client holds nobody up") {
    const ch01::BackgroundEcho server;
    Peer silent{server.address()};
    Peer talker{server.address()};
    CHECK(talker.roundTrip("hello") == "hello");
    CHECK(silent.roundTrip("at last") == "at last");
}

TEST_CASE("a client that does not read holds nobody up, and gets every byte in the end") {
    const ch01::BackgroundEcho server;
    Peer slow{server.address(), 4096};
    const std::string bytes = pattern(32 * kMiB);
    const std::size_t sent = slow.sendUntilStalled(bytes, bytes.size(), 50ms);
    CHECK(sent < bytes.size());
    CHECK(Peer{server.address()}.roundTrip("hello") == "hello");
    CHECK((slow.receive(sent) == bytes.substr(0, sent)));
}

TEST_CASE("clients that reset leave the server running, with no descriptor lost") {
    const ch01::BackgroundEcho server;
    const std::size_t before = openDescriptors();
    for (int i = 0; i < 20; ++i) {
        Peer rude{server.address()};
        rude.send("goodbye");
        rude.reset();
    }
    CHECK(Peer{server.address()}.roundTrip("hello") == "hello");
    waitUntil("every connection was closed", [&] { return openDescriptors() <= before; });
}

}  // namespace
}  // namespace eddy::testing
