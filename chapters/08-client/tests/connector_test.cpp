#include <eddy/detail/connector.hpp>
#include <eddy/detail/resolver.hpp>

#include "client_fixture.hpp"

namespace eddy::testing {
namespace {

FakeNames::LookUp always(Lines hosts) {
    return [hosts = std::move(hosts)](const std::string& /*name*/) { return hosts; };
}

TEST_SUITE_BEGIN("connector");

TEST_CASE_FIXTURE(ClientFixture, "addresses are tried in turn, until one answers") {
    const FakeNames names{always({"::1", "127.0.0.1", "127.0.0.1"})};
    CHECK(outcomeOf(bootstrap.connect("localhost", target.port())) == "success");
    settle(*loop);
    CHECK(events.take() == Lines{"P connect [::1]:" + std::to_string(target.port()),
                                 "P connect " + target.toString(), "P channelActive"});
}

TEST_CASE_FIXTURE(ClientFixture, "if no address answers, the future has the last one's failure") {
    const ClosedPort closed;
    const FakeNames names{always({"::1", "127.0.0.1"})};
    CHECK(contains(
        errorFrom([&] { resultOf(bootstrap.connect("localhost", closed.address().port())); }),
        closed.address().toString() + ": Connection refused"));
}

TEST_CASE_FIXTURE(ClientFixture, "each address gets an equal part of the time that is left") {
    const BlackHole hole;
    const FakeNames names{always({"127.0.0.1", "127.0.0.1", "127.0.0.1"})};
    const ChannelFuture connecting = bootstrap.connect("silent.test", hole.address().port());
    events.await("P connect");
    for (std::size_t tried = 1; tried <= 3; ++tried) {
        advance(10s - 1ns);
        CHECK(events.count("P connect") == tried);
        CHECK(stateOf(connecting) == "pending");
        advance(1ns);
    }
    CHECK(stateOf(connecting) == "ConnectTimeoutException");
}

TEST_CASE_FIXTURE(ClientFixture, "an unknown name fails the connect, and is named") {
    CHECK(contains(errorFrom([&] { resultOf(bootstrap.connect("nowhere.invalid", 1)); }),
                   "UnknownHostException: cannot resolve \"nowhere.invalid\""));
}

TEST_CASE_FIXTURE(ClientFixture, "a look-up that hangs stalls neither the loop nor the time-out") {
    std::promise<void> release;
    const auto asked = Promise<void>::unbound();
    const FakeNames names{[asked, released = release.get_future().share()](const std::string&) {
        asked.trySuccess();
        released.wait_for(kPatience);
        return Lines{};
    }};
    const ChannelFuture connecting = bootstrap.connect("slow.test", target.port());
    resultOf(asked.future());
    CHECK(outcomeOf(bootstrap.connect(target)) == "success");
    advance(30s);
    CHECK(stateOf(connecting) == "ConnectTimeoutException");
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

TEST_CASE_FIXTURE(ClientFixture, "only addresses of the local address's family are tried") {
    const FakeNames names{[](const std::string& /*name*/) { return Lines{"::1", "127.0.0.1"}; }};
    resultOf(bootstrap.localAddress(loopback()).connect("both.test", target.port()));
    settle(*loop);
    CHECK(events.take() == Lines{"P connect " + target.toString(), "P channelActive"});
    CHECK(contains(errorFrom([this] { resultOf(bootstrap.connect("::1", target.port())); }),
                   " from 127.0.0.1:0: Address family not supported"));
}

TEST_CASE_FIXTURE(ClientFixture, "a local address that is busy fails the connect, and is named") {
    const ChannelFuture connecting = bootstrap.localAddress(target).connect(target);
    CHECK(errorFrom([&] { resultOf(connecting); }) ==
          "system_error: bind " + target.toString() + ": Address already in use");
    CHECK(outcomeOf(connecting.channel()->closeFuture()) == "success");
}

TEST_CASE_FIXTURE(ClientFixture,
                  "the time that a look-up or a refusal has left is shared by the rest") {
    const BlackHole hole;
    const FakeNames names{[this](const std::string& /*name*/) {
        clock->advance(10s);
        return Lines{"127.0.0.2", "127.0.0.1", "127.0.0.1"};
    }};
    const ChannelFuture connecting = bootstrap.connect("slow.test", hole.address().port());
    events.await("P connect 127.0.0.1");
    advance(10s - 1ns);
    CHECK(events.count("P connect") == 2);
    advance(1ns);
    CHECK(events.count("P connect") == 3);
    advance(10s);
    CHECK(stateOf(connecting) == "ConnectTimeoutException");
}

TEST_CASE_FIXTURE(ClientFixture, "a time-out of zero is no limit, and nor is the longest") {
    const BlackHole hole;
    SUBCASE("zero") {
        bootstrap.option(option::kConnectTimeout, 0s);
    }
    SUBCASE("the longest") {
        bootstrap.option(option::kConnectTimeout, Duration::max());
    }
    clock->advance(1h);
    const ChannelFuture connecting = bootstrap.connect(hole.address());
    advance(1000h);
    CHECK(stateOf(connecting) == "pending");
}

TEST_CASE_FIXTURE(ClientFixture,
                  "a connect that has ended leaves no timer, and keeps nothing alive") {
    const ClosedPort closed;
    std::weak_ptr<Channel> channel;
    SUBCASE("it has failed") {
        channel = bootstrap.connect(closed.address()).channel();
    }
    SUBCASE("it has succeeded") {
        const std::shared_ptr<Channel> open = resultOf(bootstrap.connect(target));
        channel = open;
        open->close();
    }
    waitUntil("the channel was freed", [&channel] { return channel.expired(); });
    CHECK(LoopWatch{group->next()}.awaitSleep() == -1);
}

TEST_CASE_FIXTURE(ClientFixture, "a channel that has connected does not keep its connector") {
    const std::shared_ptr<Channel> channel = newClient<NioSocketChannel>();
    channel->unsafe().registerChannel(*loop, {});
    const ChannelPromise connected = channel->newPromise();
    const std::weak_ptr<Connector> connector = runOn(*loop, [&] {
        const auto made = std::make_shared<Connector>(connected, SocketAddress{});
        made->connectTo(target);
        return std::weak_ptr{made};
    });
    resultOf(connected.future());
    settle(*loop);
    CHECK(connector.expired());
}

TEST_CASE_FIXTURE(ClientFixture,
                  "a connect that ends during its look-up ends at once, and tries nothing") {
    std::promise<void> release;
    const auto asked = Promise<void>::unbound();
    const FakeNames names{[asked, released = release.get_future().share()](const std::string&) {
        asked.trySuccess();
        released.wait_for(kPatience);
        return Lines{"127.0.0.1"};
    }};
    const ChannelFuture connecting = bootstrap.connect("slow.test", target.port());
    resultOf(asked.future());
    SUBCASE("by a close") {
        connecting.channel()->close();
    }
    SUBCASE("by a cancellation") {
        connecting.cancel();
    }
    settle(*loop);
    CHECK(connecting.isDone());
    CHECK_FALSE(connecting.channel()->isOpen());
    release.set_value();
    resultOf(resolveInBackground(*loop, "other.test", 1));
    settle(*loop);
    CHECK(events.take().empty());
}

TEST_CASE_FIXTURE(ClientFixture, "a close in the middle of an attempt starts no other") {
    const BlackHole hole;
    const FakeNames names{always({"127.0.0.1", "127.0.0.1"})};
    const ChannelFuture connecting = bootstrap.connect("two.test", hole.address().port());
    events.await("P connect");
    connecting.channel()->close();
    CHECK(outcomeOf(connecting) == "ClosedChannelException");
    settle(*loop);
    CHECK(events.count("P connect") == 1);
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
