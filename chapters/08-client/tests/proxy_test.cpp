#include "proxy.hpp"

#include "served.hpp"
#include "support/dead_ends.hpp"

namespace eddy::testing {
namespace {

/// A proxy, with the test at both of its ends.
struct ProxyFixture {
    Socket listener = Socket::listeningOn(loopback());
    Served<NioServerSocketChannel> proxy{[this](Channel& child) {
        ch08::addProxy(child, {"127.0.0.1", listener.localAddress().port()});
    }};
    Peer& client = proxy.peer;
    Peer target = Peer::acceptFrom(listener);
};

TEST_CASE_FIXTURE(ProxyFixture, "the proxy passes bytes both ways") {
    client.send("request");
    CHECK(target.receive(7) == "request");
    target.send("reply");
    CHECK(client.receive(5) == "reply");
}

TEST_CASE_FIXTURE(ProxyFixture,
                  "a reader that stalls holds the other side back, and loses nothing") {
    const std::string bytes = pattern(64 * kMiB);
    for (const auto& [from, to] : {std::pair{&client, &target}, std::pair{&target, &client}}) {
        const std::size_t sent = from->sendUntilStalled(bytes, bytes.size(), 300ms);
        REQUIRE_MESSAGE(sent < bytes.size(),
                        "pause the channel that reads, not the one that is full");
        CHECK((to->receive(sent) == bytes.substr(0, sent)));
    }
}

TEST_CASE_FIXTURE(ProxyFixture, "each end of stream is passed on by itself, behind the last byte") {
    Peer* first = &client;
    Peer* second = &target;
    SUBCASE("the client ends first") {}
    SUBCASE("the target ends first") {
        std::swap(first, second);
    }
    first->send("last words");
    first->shutdownOutput();
    CHECK(second->receiveAll() == "last words");
    second->send("reply");
    second->shutdownOutput();
    CHECK(first->receiveAll() == "reply");
    CHECK(outcomeOf(proxy.child->closeFuture()) == "success");
}

TEST_CASE_FIXTURE(ProxyFixture, "a reset on one side resets the other") {
    client.send("x");
    target.receive(1);
    SUBCASE("the target's") {
        target.reset();
        CHECK(endingSeenBy(client) == "a reset");
    }
    SUBCASE("the client's") {
        client.reset();
        CHECK(endingSeenBy(target) == "a reset");
    }
    CHECK(outcomeOf(proxy.child->closeFuture()) == "success");
}

TEST_CASE("the proxy closes a client whose target is down") {
    const LogCapture log;
    const ClosedPort down;
    Served<NioServerSocketChannel> proxy{
        [&](Channel& child) { ch08::addProxy(child, {"127.0.0.1", down.address().port()}); }};
    CHECK(proxy.peer.receiveAll().empty());
    CHECK(log.count("Connection refused") == 1);
}

}  // namespace
}  // namespace eddy::testing
