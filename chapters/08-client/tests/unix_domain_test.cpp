#include "client_fixture.hpp"
#include "testing/socket_folder.hpp"

namespace eddy::testing {
namespace {

struct UnixDomainFixture : SocketFolder, ClientFixture {
    UnixDomainFixture() {
        server.channel<NioServerSocketChannel>().childHandler([this](Channel& child) {
            events.add("child " + child.remoteAddress().toString() + " at " +
                       child.localAddress().toString());
            child.pipeline().addLast(probe("S", "channelRead"));
        });
    }

    /// A listener whose queue has no room.
    Socket fullListener() const {
        Socket full = Socket::open(AF_UNIX);
        full.bind(path);
        full.listen(0);
        const Peer filler{path};  // its connection stays in the queue
        return full;
    }

    SocketAddress path = address("server");
    ServerBootstrap server{*group};
};

TEST_CASE_FIXTURE(UnixDomainFixture, "the same bootstraps serve and call a Unix domain socket") {
    SUBCASE("with a file") {}
    SUBCASE("with an abstract name") {
        path = abstractAddress();
    }
    CHECK(resultOf(server.bind(path))->localAddress() == path);
    const std::shared_ptr<Channel> client = resultOf(bootstrap.connect(path));
    client->writeAndFlush(bytesOf("hi"));
    events.await(R"(S channelRead "hi")");
    CHECK(client->remoteAddress() == path);
    CHECK(events.count("child unix:(unnamed) at " + path.toString()) == 1);
}

TEST_CASE_FIXTURE(UnixDomainFixture, "a listener's file has gone by the time that it has closed") {
    const std::shared_ptr<Channel> listening = resultOf(server.bind(path));
    CHECK(outcomeOf(server.bind(path)) == "system_error");
    settle(*loop);
    CHECK_MESSAGE(!isEmpty(), "the second listener's close leaves the first one's file");
    SUBCASE("by itself") {
        resultOf(listening->close());
    }
    SUBCASE("with its group") {
        group.reset();
    }
    CHECK(isEmpty());
}

TEST_CASE_FIXTURE(UnixDomainFixture, "a listener that cannot listen leaves no file") {
    const FailingCalls failing{Call::Listen, {EADDRINUSE}};
    CHECK(outcomeOf(server.bind(path)) == "system_error");
    CHECK(isEmpty());
}

TEST_CASE_FIXTURE(UnixDomainFixture,
                  "a connect to a path with no server fails with the path and the cause") {
    const auto error = [this] { return errorFrom([this] { resultOf(bootstrap.connect(path)); }); };
    CHECK(error() ==
          "ConnectException: connect " + path.toString() + ": No such file or directory");
    Socket::listeningOn(path).close();
    CHECK(error() == "ConnectException: connect " + path.toString() + ": Connection refused");
}

TEST_CASE_FIXTURE(UnixDomainFixture,
                  "a connect waits for room in a full queue, as one by TCP does") {
    Socket full = fullListener();
    const ChannelFuture connecting = bootstrap.connect(path);
    advance(1s);
    CHECK(stateOf(connecting) == "pending");
    CHECK(isQuiet(*loop));
    SUBCASE("until there is some") {
        REQUIRE(full.accept());
        advance(1s);
        resultOf(connecting)->writeAndFlush(bytesOf("hi"));
        CHECK(Peer::acceptFrom(full).receive(2) == "hi");
    }
    SUBCASE("until its time-out") {
        advance(29s);
        CHECK(stateOf(connecting) == "ConnectTimeoutException");
    }
    SUBCASE("until the server goes") {
        full.close();
        advance(1s);
        CHECK(stateOf(connecting) == "ConnectException");
    }
    SUBCASE("until it is cancelled") {
        CHECK(connecting.cancel());
        REQUIRE(full.accept());
        advance(1s);
        CHECK_FALSE(full.accept());
    }
    SUBCASE("until its group is destroyed") {
        group.reset();
        CHECK(stateOf(connecting) == "ClosedChannelException");
    }
}

TEST_CASE_FIXTURE(UnixDomainFixture,
                  "a client can have a path of its own, which goes when it closes") {
    Socket listening = Socket::listeningOn(path);
    const SocketAddress local = address("client");
    const std::shared_ptr<Channel> client = resultOf(bootstrap.localAddress(local).connect(path));
    const auto accepted = listening.accept();  // kept, or the client would close by itself
    CHECK(accepted->remote == local);
    settle(*loop);
    CHECK(std::filesystem::exists(local.path()));
    resultOf(client->close());
    CHECK_FALSE(std::filesystem::exists(local.path()));
}

TEST_CASE_FIXTURE(UnixDomainFixture, "a Unix domain socket refuses TCP's options, and says why") {
    server.option(option::kTcpKeepCount, 3);
    CHECK(errorFrom([this] { resultOf(server.bind(path)); }) ==
          "invalid_argument: TCP_KEEPCNT does not apply to a Unix domain socket");
    const Socket listening = Socket::listeningOn(path);
    const std::shared_ptr<Channel> client = resultOf(bootstrap.connect(path));
    CHECK(errorFrom([&] { runOn(*loop, [&] { return client->option(option::kTcpNoDelay); }); }) ==
          "invalid_argument: TCP_NODELAY does not apply to a Unix domain socket");
    resultOf(client->close());
}

}  // namespace
}  // namespace eddy::testing
