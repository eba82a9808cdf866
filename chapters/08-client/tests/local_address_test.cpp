#include "client_fixture.hpp"

namespace eddy::testing {
namespace {

TEST_CASE_FIXTURE(ClientFixture, "a client connects from its local address") {
    bootstrap.localAddress(*SocketAddress::parse("127.0.0.2", 0));
    const std::shared_ptr<Channel> client = resultOf(bootstrap.connect(target));
    CHECK(client->localAddress().host() == "127.0.0.2");
    CHECK(Peer::acceptFrom(listener).socket().remoteAddress() == client->localAddress());

    bootstrap.localAddress({});
    CHECK(resultOf(bootstrap.connect(target))->localAddress().host() == "127.0.0.1");
}

TEST_CASE_FIXTURE(ClientFixture,
                  "a socket that connects to itself is refused, by whatever address") {
    using Hosts = std::pair<std::string, std::string>;
    for (const auto& [from, to] :
         {Hosts{"127.0.0.1", "127.0.0.1"}, Hosts{"127.0.0.1", "0.0.0.0"}, Hosts{"::1", "::"}}) {
        // It keeps the port ours, and lets the client bind to it too. Nobody listens there.
        const SocketAddress anyPort = *SocketAddress::parse(from, 0);
        Socket reservation = Socket::open(anyPort.family());
        reservation.bind(anyPort);
        reservation.set(kSoReuseAddr, 1);
        const SocketAddress local = reservation.localAddress();

        bootstrap.option(option::kSoReuseAddr, true).localAddress(local);
        const ChannelFuture connecting = bootstrap.connect(to, local.port());
        CHECK(errorFrom([&] { resultOf(connecting); }).ends_with("Connection refused"));
    }
}

}  // namespace
}  // namespace eddy::testing
