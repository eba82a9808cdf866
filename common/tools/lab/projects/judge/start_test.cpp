// What every project's server does first.

#include <doctest/doctest.h>

#include "support/dead_ends.hpp"
#include "talk.hpp"

namespace eddy::judge {
namespace {

/// A port that is taken on every address cannot be had on another loopback address.
bool isTakenEverywhere(std::uint16_t port) {
    const detail::Socket socket = detail::Socket::open(AF_INET);
    const SocketAddress other = SocketAddress::parse("127.0.0.2", port).value();
    return ::bind(socket.fd(), other.data(), other.size()) != 0 && errno == EADDRINUSE;
}

}  // namespace

TEST_SUITE("start") {
    TEST_CASE("the server listens where it is told to, on 127.0.0.1 alone, and says so") {
        const std::uint16_t port = support::ClosedPort{}.address().port();
        Server server{port};
        if (isTakenEverywhere(port)) {
            server.fail("the server listens on 127.0.0.1 alone", "it listens on every address");
        }
        const Talk client{server};
    }
}

}  // namespace eddy::judge
