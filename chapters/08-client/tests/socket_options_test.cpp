#include <netinet/tcp.h>
#include <unistd.h>

#include "client_fixture.hpp"

namespace eddy::testing {
namespace {

TEST_CASE_FIXTURE(ClientFixture, "keep-alive timings reach the kernel, and can be read back") {
    bootstrap.option(option::kTcpKeepIdle, 2min)
        .option(option::kTcpKeepInterval, 7s)
        .option(option::kTcpKeepCount, 3);
    const std::shared_ptr<Channel> client = resultOf(bootstrap.connect(target));
    const Socket same{FileDescriptor::from("dup", ::dup(client->unsafe().fd()))};
    CHECK(same.get({IPPROTO_TCP, TCP_KEEPIDLE, "TCP_KEEPIDLE"}) == 120);
    CHECK(same.get({IPPROTO_TCP, TCP_KEEPINTVL, "TCP_KEEPINTVL"}) == 7);
    CHECK(same.get({IPPROTO_TCP, TCP_KEEPCNT, "TCP_KEEPCNT"}) == 3);
    CHECK(runOn(*loop, [&] { return client->option(option::kTcpKeepIdle); }) == 120s);
}

TEST_CASE("a socket option that is out of range is refused at once, with the reason") {
    const std::shared_ptr<Channel> channel = newClient<NioSocketChannel>();
    const auto errorFor = [&](const auto& option, auto value) {
        return errorFrom([&] { channel->setOption(option, value); });
    };
    CHECK(errorFor(option::kTcpKeepIdle, 0s) ==
          "invalid_argument: cannot set option::kTcpKeepIdle: it must be from 1 to 32767 seconds, "
          "not 0");
    CHECK(errorFor(option::kTcpKeepInterval, 32767s) == "no error");
    CHECK(errorFor(option::kTcpKeepInterval, 32768s).ends_with("not 32768"));
    CHECK(errorFor(option::kTcpKeepCount, 128).ends_with("from 1 to 127 probes, not 128"));
    CHECK(errorFor(option::kSoLinger, -2).ends_with("at least -1, not -2"));
    CHECK(contains(errorFor(option::kSoLinger, 1), "would block the loop"));
    channel->unsafe().close();
}

TEST_CASE_FIXTURE(ClientFixture, "a linger of zero makes a close a reset, until it is turned off") {
    const std::shared_ptr<Channel> client =
        resultOf(bootstrap.option(option::kSoLinger, 0).connect(target));
    const auto linger = [&] {
        return runOn(*loop, [&] { return client->option(option::kSoLinger); });
    };
    Peer peer = Peer::acceptFrom(listener);
    CHECK(linger() == 0);
    std::string expected = "system_error: recv: Connection reset by peer";
    SUBCASE("on") {}
    SUBCASE("off again") {
        client->setOption(option::kSoLinger, -1);
        CHECK(linger() == -1);
        expected = "no error";
    }
    client->close();
    CHECK(errorFrom([&] { peer.receiveAll(); }) == expected);
}

TEST_CASE_FIXTURE(ClientFixture, "listeners share a port only if each asks to") {
    ServerBootstrap server{*group};
    server.channel<NioServerSocketChannel>().childHandler(
        [this](Channel& /*child*/) { events.add("child"); });
    ServerBootstrap sharing = server;
    sharing.option(option::kSoReusePort, true);

    const std::shared_ptr<Channel> first = resultOf(sharing.bind(loopback()));
    const SocketAddress port = first->localAddress();
    CHECK(outcomeOf(server.bind(port)) == "system_error");
    CHECK(outcomeOf(sharing.bind(port)) == "success");
    resultOf(first->close());
    const Peer client{port};
    events.await("child");
}

}  // namespace
}  // namespace eddy::testing
