#include <poll.h>

#include <thread>

#include <eddy/detail/connector.hpp>

#include "client_fixture.hpp"
#include "testing/socket_folder.hpp"

namespace eddy::testing {
namespace {

/// One attempt, with no Connector round it.
struct AttemptFixture : ClientFixture {
    ChannelFuture attempt(const SocketAddress& address) {
        if (channel->unsafe().loop() == nullptr) {
            channel->pipeline().addLast(probe("P", "channelActive"));
            channel->unsafe().registerChannel(*loop, {});
        }
        promise = watched("promise", *channel);
        return channel->connect(address, promise);
    }

    int descriptor() {
        return runOn(*loop, [this] { return channel->unsafe().fd(); });
    }

    ChannelPromise promise;

    std::shared_ptr<Channel> channel = newClient<NioSocketChannel>();
};

TEST_SUITE_BEGIN("finish-connect");

TEST_CASE_FIXTURE(AttemptFixture, "the promise succeeds, and then the channel turns active") {
    resultOf(attempt(target));
    REQUIRE(isQuiet(*loop));
    CHECK(events.take() == Lines{"promise success", "P channelActive"});
    CHECK(channel->remoteAddress() == target);
}

TEST_CASE_FIXTURE(AttemptFixture, "a channel that has connected has one key, and can write") {
    resultOf(attempt(target));
    CHECK(runOn(*loop, [this] { return group->next().selector().keys().size(); }) == 2);
    channel->writeAndFlush(bytesOf("hi"));
    CHECK(Peer::acceptFrom(listener).receive(2) == "hi");
}

TEST_CASE_FIXTURE(AttemptFixture, "a read that was asked for before the connect is made after it") {
    channel->setAutoRead(false);
    channel->read();
    channel->pipeline().addLast(probe("R", "channelRead"));
    resultOf(attempt(target));
    Peer peer = Peer::acceptFrom(listener);
    peer.send("hi");
    events.await("R channelRead");
    CHECK(events.lines().back() == R"(R channelRead "hi")");
}

TEST_CASE_FIXTURE(AttemptFixture, "a refusal fails the promise, and leaves the channel as it was") {
    const ClosedPort closed;
    CHECK_MESSAGE(outcomeOf(attempt(closed.address())) == "ConnectException",
                  "a writable socket is not yet a connected one");
    REQUIRE(isQuiet(*loop));
    CHECK(events.take() == Lines{"promise ConnectException"});
    CHECK(channel->isOpen());
    CHECK_FALSE(channel->isActive());
}

TEST_CASE_FIXTURE(AttemptFixture,
                  "a close fails a pending connect before its own promise succeeds") {
    const BlackHole hole;
    attempt(hole.address());
    resultOf(channel->close(watched("close", *channel)));
    settle(*loop);
    CHECK(events.take() == Lines{"promise ClosedChannelException", "close success"});
}

TEST_CASE_FIXTURE(AttemptFixture, "whoever fails the promise ends the attempt, and its socket") {
    const BlackHole hole;
    attempt(hole.address());
    settle(*loop);
    SUBCASE("on the loop") {
        runOn(*loop, [this] { promise.tryFailure(Boom{}); });
    }
    SUBCASE("elsewhere") {
        promise.tryFailure(Boom{});
    }
    settle(*loop);
    CHECK(descriptor() == -1);
    CHECK(outcomeOf(attempt(target)) == "success");
}

TEST_CASE_FIXTURE(AttemptFixture,
                  "only the loop closes the socket, though the promise has no loop") {
    const BlackHole hole;
    channel->unsafe().registerChannel(*loop, {});
    const ChannelPromise unbound{Promise<void>::unbound(), channel};
    channel->connect(hole.address(), unbound);
    settle(*loop);
    Hold hold{*loop};
    unbound.tryFailure(Boom{});
    CHECK(channel->unsafe().fd() != -1);
    hold.release();
    CHECK(descriptor() == -1);
}

TEST_CASE_FIXTURE(AttemptFixture,
                  "an attempt that was given up just before its answer is not revived") {
    channel->unsafe().registerChannel(*loop, {});
    const ChannelPromise givenUp = channel->newPromise();
    runOn(*loop, [&] {
        channel->connect(target, givenUp);
        REQUIRE(waitFor(channel->unsafe().fd(), POLLOUT));
        std::thread{[&givenUp] { givenUp.tryFailure(Boom{}); }}.join();
        dynamic_cast<Selectable&>(channel->unsafe()).onConnectable();
    });
    settle(*loop);
    CHECK_FALSE(channel->isActive());
    CHECK(outcomeOf(attempt(target)) == "success");
}

TEST_CASE_FIXTURE(AttemptFixture, "a listener may start the next attempt, and keeps its socket") {
    const ClosedPort closed;
    const ChannelPromise second = [this] {
        channel->unsafe().registerChannel(*loop, {});
        return channel->newPromise();
    }();
    const ChannelPromise first = channel->newPromise();
    first.future().addListener([&](const auto&) { channel->connect(target, second); });
    channel->connect(closed.address(), first);
    CHECK(outcomeOf(second.future()) == "success");
    channel->writeAndFlush(bytesOf("hi"));
    CHECK(Peer::acceptFrom(listener).receive(2) == "hi");
}

TEST_CASE_FIXTURE(AttemptFixture,
                  "a channel makes one attempt at a time, and none once it has closed") {
    const BlackHole hole;
    SUBCASE("while it connects") {
        attempt(hole.address());
    }
    SUBCASE("when it has connected") {
        resultOf(attempt(target));
    }
    CHECK(outcomeOf(attempt(target)) == "logic_error");
    resultOf(channel->close());
    CHECK(outcomeOf(attempt(target)) == "ClosedChannelException");
}

TEST_CASE_FIXTURE(AttemptFixture, "a failure that the call itself reports is like any other") {
    const FailingCalls failing{Call::Connect, {ENETUNREACH}};
    CHECK(errorFrom([this] { resultOf(attempt(target)); }) ==
          "ConnectException: connect " + target.toString() + ": Network is unreachable");
    CHECK(outcomeOf(attempt(target)) == "success");
}

TEST_CASE_FIXTURE(AttemptFixture, "a socket that meets itself has been refused") {
    Socket reservation = Socket::open(AF_INET);
    reservation.bind(loopback());
    reservation.set(kSoReuseAddr, 1);
    channel->setOption(option::kSoReuseAddr, true);
    channel->setOption(kLocalAddress, reservation.localAddress());
    CHECK(errorFrom([&] {
              resultOf(attempt(reservation.localAddress()));
          }).ends_with("Connection refused"));
}

TEST_CASE_FIXTURE(AttemptFixture,
                  "a Unix domain listener with no room is asked again, until that is given up") {
    const SocketFolder folder;
    const SocketAddress path = folder.address("server");
    Socket full = Socket::open(AF_UNIX);
    full.bind(path);
    full.listen(0);
    const Peer filler{path};
    channel->setOption(kLocalAddress, folder.address("client"));
    const ChannelFuture connecting = attempt(path);
    for (int i = 0; i < 20; ++i) {
        advance(1h);
    }
    CHECK(stateOf(connecting) == "pending");
    CHECK(isQuiet(*loop));
    REQUIRE(full.accept());
    SUBCASE("there is room") {
        advance(250ms);
        CHECK(outcomeOf(connecting) == "success");
        CHECK(std::filesystem::exists(folder.address("client").path()));
    }
    SUBCASE("it is given up") {
        promise.tryFailure(Boom{});
        advance(1s);
        CHECK_FALSE(full.accept());
        CHECK_FALSE(std::filesystem::exists(folder.address("client").path()));
    }
    SUBCASE("it is given up for another") {
        promise.tryFailure(Boom{});
        CHECK(outcomeOf(attempt(path)) == "success");
        const std::optional<AcceptedSocket> second = full.accept();
        advance(1s);
        CHECK_FALSE_MESSAGE(full.accept(), "the first attempt's timer must do nothing");
        CHECK(channel->isActive());
    }
    resultOf(channel->close());
}

TEST_SUITE_END();

TEST_CASE_FIXTURE(ClientFixture, "a connect after the loop has ended fails at once") {
    group.reset();
    const ChannelFuture connecting = bootstrap.connect(target);
    CHECK(stateOf(connecting) == "RejectedExecutionException");
    CHECK_FALSE(connecting.channel()->isOpen());
}

TEST_CASE_FIXTURE(ClientFixture, "an option that is set while a connect is pending takes effect") {
    BlackHole hole;
    const ChannelFuture connecting = bootstrap.connect(hole.address());
    settle(*loop);
    connecting.channel()->setOption(option::kSoKeepAlive, true);
    settle(*loop);
    const Peer peer = hole.letOneIn();
    const std::shared_ptr<Channel> channel = resultOf(connecting);
    CHECK(runOn(*loop, [&] { return channel->option(option::kSoKeepAlive); }));
}

TEST_CASE_FIXTURE(ClientFixture, "a pending connect carries on after a rebuild") {
    const LogCapture log;
    BlackHole hole;
    const ChannelFuture connecting = bootstrap.connect(hole.address());
    settle(*loop);
    group->rebuildSelectors();
    log.await("rebuilt");
    const Peer peer = hole.letOneIn();
    CHECK(outcomeOf(connecting) == "success");
}

}  // namespace
}  // namespace eddy::testing
