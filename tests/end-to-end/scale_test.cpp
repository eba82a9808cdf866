// Chapter 11's server, which has timers and a channel group, with many clients. `make stress` sets
// FULL_SCALE.

#include <netinet/tcp.h>

#include "server.hpp"

namespace eddy::testing {
namespace {

std::size_t scaled(std::size_t brief, std::size_t full) {
    return environmentValue("FULL_SCALE").empty() ? brief : full;
}

TEST_CASE("thousands of connections are served at once" * doctest::test_suite("scale")) {
    raiseDescriptorLimit();
    Server server{11, {"--idle-ms", "600000"}};
    std::vector<Peer> clients;
    while (clients.size() < scaled(1000, 10'000)) {
        clients.emplace_back(server.address());
    }
    for (std::size_t round = 0; round < 10; ++round) {
        for (std::size_t i = 0; i < clients.size(); ++i) {
            clients[i].send(pattern(100, i + round));
        }
        for (std::size_t i = 0; i < clients.size(); ++i) {
            REQUIRE(clients[i].receive(100) == pattern(100, i + round));
        }
    }
    MESSAGE(clients.size(), " connections in ", peakResidentBytes(server.process().id()) / kKiB,
            " KiB");
    clients.clear();
    server.awaitNoConnections();
    server.awaitSleep();
}

TEST_CASE("memory is flat while connections come and go" * doctest::test_suite("scale") *
          doctest::skip(EDDY_SANITIZED != 0)) {
    Server server{11, {"--workers", "2"}};
    const auto churn = [&server](std::size_t connections) {
        for (std::size_t i = 0; i < connections; ++i) {
            Peer client{server.address()};
            // With no TIME_WAIT, the ports do not run out.
            client.socket().set({IPPROTO_TCP, TCP_LINGER2, "TCP_LINGER2"}, -1);
            REQUIRE(client.roundTrip("ping") == "ping");
            if (i % 2 == 0) {
                client.reset();
            }
        }
        server.awaitNoConnections();
        return peakResidentBytes(server.process().id());
    };
    const std::size_t connections = scaled(20'000, 1'000'000);
    const std::size_t before = churn(1000);
    const std::size_t after = churn(connections);
    MESSAGE(connections, " connections took it from ", before / kKiB, " to ", after / kKiB, " KiB");
    CHECK(after < before + (512 * kKiB));
}

}  // namespace
}  // namespace eddy::testing
