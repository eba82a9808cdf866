#include "client_fixture.hpp"

namespace eddy::testing {
namespace {

/// One attempt, with no Connector round it.
struct AttemptFixture : ClientFixture {
    ChannelFuture attempt(const SocketAddress& address) {
        channel->pipeline().addLast(probe("P", "channelActive"));
        channel->unsafe().registerChannel(*loop, {});
        return channel->connect(address, watched("promise", *channel));
    }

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

TEST_SUITE_END();

TEST_CASE_FIXTURE(AttemptFixture,
                  "a close fails a pending connect before its own promise succeeds") {
    const BlackHole hole;
    attempt(hole.address());
    resultOf(channel->close(watched("close", *channel)));
    settle(*loop);
    CHECK(events.take() == Lines{"promise ClosedChannelException", "close success"});
}

TEST_CASE_FIXTURE(ClientFixture,
                  "a connect succeeds, the channel turns active, and the loop sleeps") {
    Hold hold{*loop};
    const ChannelFuture connecting = bootstrap.connect(target);
    connecting.addListener([this](const ChannelFuture& done) { events.add(stateOf(done)); });
    hold.release();
    const std::shared_ptr<Channel> channel = resultOf(connecting);
    REQUIRE(isQuiet(*loop));
    CHECK(events.take() == Lines{"P connect " + target.toString(), "success", "P channelActive"});
    REQUIRE(channel->remoteAddress() == target);
    channel->writeAndFlush(bytesOf("hi"));
    CHECK(Peer::acceptFrom(listener).receive(2) == "hi");
}

TEST_CASE_FIXTURE(ClientFixture, "a refused connect fails with the address and the cause") {
    const ClosedPort closed;
    const ChannelFuture connecting = bootstrap.connect(closed.address());
    CHECK_MESSAGE(
        errorFrom([&] { resultOf(connecting); }) ==
            "ConnectException: connect " + closed.address().toString() + ": Connection refused",
        "a writable socket is not yet a connected one");
    CHECK(isQuiet(*loop));
    CHECK_FALSE(connecting.channel()->isOpen());
    CHECK(events.count("channelActive") == 0);
}

TEST_CASE_FIXTURE(ClientFixture, "a connect that gets no answer fails at its time-out") {
    const BlackHole hole;
    const ChannelFuture connecting = bootstrap.connect(hole.address());
    advance(30s - 1ns);
    CHECK(stateOf(connecting) == "pending");
    advance(1ns);
    CHECK(stateOf(connecting) == "ConnectTimeoutException");
    CHECK_FALSE(connecting.channel()->isOpen());
}

TEST_CASE_FIXTURE(ClientFixture, "however a pending connect is ended, its future completes once") {
    const BlackHole hole;
    const ChannelFuture connecting = bootstrap.connect(hole.address());
    connecting.addListener(
        [this](const ChannelFuture& done) { events.add("done " + stateOf(done)); });
    settle(*loop);
    std::string expected = "done ClosedChannelException";
    SUBCASE("cancelled") {
        CHECK(connecting.cancel());
        expected = "done CancellationException";
    }
    SUBCASE("closed") {
        connecting.channel()->close();
    }
    SUBCASE("its group is destroyed") {
        group.reset();
    }
    CHECK(outcomeOf(connecting.channel()->closeFuture()) == "success");
    group.reset();
    CHECK(events.count("done") == 1);
    CHECK(events.count(expected) == 1);
}

TEST_CASE_FIXTURE(ClientFixture,
                  "a connected client that its user drops lives until its loop ends") {
    const std::weak_ptr<Channel> dropped = resultOf(Bootstrap{bootstrap}.connect(target));
    Peer peer = Peer::acceptFrom(listener);
    settle(*loop);
    CHECK_FALSE(dropped.expired());
    group.reset();
    CHECK(dropped.expired());
    CHECK(peer.receiveAll().empty());
}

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
