// The proxy, the chat and the line service, with real clients.

#include <future>

#include "served.hpp"
#include "server.hpp"
#include "support/dead_ends.hpp"

namespace eddy::testing {
namespace {

std::string repeated(std::string_view line, std::size_t size) {
    std::string lines;
    while (lines.size() < size) {
        lines += line;
    }
    return lines;
}

/// Connects to a chat with one worker, which takes its connections in the order that they came.
struct ChatPair {
    explicit ChatPair(const Server& chat) : listener{chat.address()}, speaker{chat.address()} {
        speaker.send("joined\n");
        REQUIRE(listener.receiveLine() == "joined\n");
    }

    Peer listener;
    Peer speaker;
};

TEST_CASE("64 MiB passes through the proxy to a stalled reader, with the proxy under 20 MiB") {
    const Server echo{7};
    Server proxy{8, {"--target", echo.address().toString()}};
    CHECK(echoesToSlowReader(proxy.address(), 64 * kMiB));
    proxy.checkMemoryUnder(20 * kMiB);
    proxy.awaitNoConnections();
    echo.awaitNoConnections();
    CHECK(proxy.stop() == 0);
}

TEST_CASE("the proxy closes its client when the target is down, and says why") {
    const ClosedPort target;
    Server proxy{8, {"--target", target.address().toString()}};
    CHECK(Peer{proxy.address()}.receiveAll().empty());
    CHECK(proxy.stop() == 0);
    CHECK(contains(proxy.process().errors(), target.address().toString() + ": Connection refused"));
}

TEST_CASE("chat lines that are sent a byte at a time arrive intact") {
    const Server chat{9, {"--workers", "1"}};
    ChatPair pair{chat};
    const std::string lines = "café au lait\r\n\nsecond line\n";
    for (const char byte : lines) {
        pair.speaker.send({&byte, 1});
    }
    CHECK(pair.listener.receive(lines.size()) == lines);
    CHECK_FALSE(pair.speaker.hasInputWithin(0s));
}

TEST_CASE("a flood at the chat drops the member that does not read, and stays under 64 MiB") {
    Server chat{9, {"--workers", "1", "--patience-ms", "100"}};
    ChatPair pair{chat};
    pair.speaker.send(repeated("spam and more spam, with a side of spam\n", 32 * kMiB));
    pair.speaker.send(std::string(96 * kMiB, 'x'));  // a line that never ends
    CHECK(endingSeenBy(pair.listener) == "a reset");
    chat.checkMemoryUnder(64 * kMiB);
    pair.speaker.close();
    chat.awaitNoConnections();
    CHECK(chat.stop() == 0);
}

TEST_CASE("a client that sleeps delays no neighbour, even on one loop and one executor") {
    Server service{10, {"--workers", "1", "--threads", "1"}};
    Peer sleeper{service.address()};
    CHECK(sleeper.roundTrip("ready\n") == "ready\n");
    sleeper.send("sleep 60000\n");
    service.awaitSleep();
    CHECK(Peer{service.address()}.roundTrip("ping\n") == "ping\n");
    CHECK_FALSE(sleeper.hasInputWithin(0s));
    CHECK(service.stop() == 0);
}

TEST_CASE("the line service keeps its replies in order, to the end of the stream") {
    const Server service{10};
    Peer client{service.address()};
    client.send("one\nsleep 20\ntwo\nsleep 0\r\nsleep soon\n");
    client.shutdownOutput();
    CHECK(client.receiveAll() == "one\nok\ntwo\nok\nsleep soon\n");
}

TEST_CASE("a flood at the line service leaves it under 64 MiB") {
    Server service{10};
    for (const char* line : {"sleep 1000\n", "\n", "no ending"}) {
        Peer client{service.address()};
        client.sendUntilStalled(repeated(line, 64 * kKiB), 96 * kMiB, 200ms);
        CHECK(Peer{service.address()}.roundTrip("ping\n") == "ping\n");
        client.reset();
    }
    service.checkMemoryUnder(64 * kMiB);
    service.awaitNoConnections();
    CHECK(service.stop() == 0);
}

}  // namespace
}  // namespace eddy::testing
