// A drain never counts a cut reply as closed in time.

#include "served.hpp"

namespace eddy::testing {
namespace {

class KeepsEvents final : public ChannelHandler {
    void userEventTriggered(ChannelHandlerContext& /*ctx*/, Message&& /*event*/) override {}
};

struct OutcomeFixture : ProbeFixture {
    OutcomeFixture() {
        embedded.pipeline().addLast<Anchor>(ctx).addLast(lastProbe("P", "exceptionCaught"));
        group.add(channel);
    }

    Future<CloseResult> drain() {
        const Future<CloseResult> drained = group.drain(1min);
        embedded.runPendingTasks();
        return drained;
    }

    using Ending = EmbeddedChannel::Ending;

    ChannelGroup group;
    ContextHandle ctx;
    EmbeddedChannel embedded;
    Channel& channel = embedded.channel();
};

TEST_SUITE_BEGIN("outcome");

TEST_CASE_FIXTURE(OutcomeFixture, "a drain waits for a reply that is owed") {
    ctx->schedule([reply = OwedReply{*ctx}] { reply->write(bytesOf("late")); }, 30s);
    const Future<CloseResult> drained = drain();
    CHECK(embedded.ending() == Ending::None);
    embedded.advanceTimeBy(30s);
    CHECK(sentBy(embedded) == "late");
    CHECK(embedded.ending() == Ending::EndOfStream);
    CHECK(drained.sync().closedInTime == 1);
}

TEST_CASE_FIXTURE(OutcomeFixture,
                  "a reply that the deadline cuts is counted, and the peer is reset") {
    OwedReply owed;
    SUBCASE("it is owed") {
        owed = OwedReply{*ctx};
    }
    SUBCASE("its handler keeps the DrainEvent") {
        embedded.pipeline().addLast<KeepsEvents>();
    }
    SUBCASE("it is unsent") {
        embedded.setPeerReading(false);
        embedded.writeOutbound(bytesOf("reply"));
    }
    const Future<CloseResult> drained = drain();
    embedded.advanceTimeBy(1min);
    CHECK(drained.sync().cutOff == 1);
    CHECK(embedded.ending() == Ending::Reset);
}

TEST_CASE_FIXTURE(OutcomeFixture, "a drain that is cut short before its last request resets") {
    embedded.pipeline().addLast<KeepsEvents>();  // as an executor or a held request delays it
    const Future<CloseResult> drained = drain();
    group.close();
    embedded.runPendingTasks();
    CHECK(drained.sync().cutOff == 1);
    CHECK(embedded.ending() == Ending::Reset);
}

TEST_CASE_FIXTURE(OutcomeFixture, "a drain counts a reply that shutdownOutput has cut") {
    embedded.setPeerReading(false);
    channel.writeAndFlush(bytesOf("reply"), channel.newPromise());
    channel.shutdownOutput();
    const Future<CloseResult> drained = drain();
    embedded.peerEndsStream();
    CHECK(drained.sync().cutOff == 1);
}

TEST_CASE_FIXTURE(OutcomeFixture,
                  "a drain reads on to the end, whatever was holding reading back") {
    ReadPause pause;
    SUBCASE("autoRead off") {
        channel.setAutoRead(false);
    }
    SUBCASE("a pause") {
        pause = channel.pauseReading();
    }
    embedded.peerSends(bytesOf("never"), bytesOf("read"));
    CHECK(drain().sync().closedInTime == 1);
    CHECK_FALSE(embedded.readInbound<ByteBuf>());
}

TEST_CASE("a drain does not count a reply that was lost in some other way") {
    const LogCapture log;
    ChannelGroup group;
    Served<NioServerSocketChannel> served{[&](Channel& child) { group.add(child); }};
    Channel& child = *served.child;
    child.writeAndFlush(bytesOf("first"));
    const Future<CloseResult> drained = group.drain(1h);
    CHECK(served.peer.receiveAll() == "first");
    SUBCASE("it was written after the end of the stream") {
        served.onLoop([&] { child.writeAndFlush(bytesOf("too late")); });
        served.peer.close();
    }
    SUBCASE("the peer reset") {
        served.peer.reset();
    }
    CHECK(resultOf(drained).cutOff == 1);
}

TEST_CASE_FIXTURE(OutcomeFixture,
                  "the rest of the pass that asked for the close is answered first") {
    const auto answer = [](ChannelHandlerContext& own, Message&& request) {
        closeGracefully(own.channel(), 1min);
        own.write(std::move(request));
    };
    embedded.pipeline().addLast(probe("A", "", answer));
    embedded.writeInbound(bytesOf("a"), bytesOf("b"));
    CHECK(sentBy(embedded) == "ab");
    CHECK(embedded.ending() == Ending::EndOfStream);
}

TEST_CASE_FIXTURE(OutcomeFixture,
                  "a handler's own close does not overtake the DrainEvent's replies") {
    embedded.pipeline().addLast(probe("A", "userEventTriggered"));
    OwedReply reply{*ctx};
    const ChannelFuture first = closeGracefully(channel, 1min);
    const ChannelFuture second = closeGracefully(channel, 1h);
    embedded.runPendingTasks();
    const ChannelFuture closed = ctx->close();
    CHECK(stateOf(closed) == "pending");
    reply->write(bytesOf("late"));
    reply.release();
    embedded.runPendingTasks();
    CHECK(sentBy(embedded) == "late");
    CHECK(Lines{stateOf(first), stateOf(second), stateOf(closed)} == Lines(3, "success"));
    CHECK(events.count("DrainEvent") == 1);
}

TEST_CASE_FIXTURE(OutcomeFixture, "a peer whose stream ended long ago is not waited for") {
    channel.setOption(option::kAllowHalfClosure, true);
    embedded.peerEndsStream();
    const ChannelFuture closed = closeGracefully(channel, 1min);
    embedded.runPendingTasks();
    CHECK(stateOf(closed) == "success");
}

TEST_CASE_FIXTURE(OutcomeFixture, "a second call with more time does not put the deadline off") {
    const OwedReply reply{*ctx};
    closeGracefully(channel, 1s);
    closeGracefully(channel, 1min);
    embedded.advanceTimeBy(1s);
    CHECK_FALSE(channel.isOpen());
}

TEST_CASE("a close succeeds only once the peer's stream has ended too") {
    Served<NioServerSocketChannel> served{[](Channel&) {}};
    SUBCASE("it ends our stream") {}
    SUBCASE("our stream had ended already") {
        resultOf(served.child->shutdownOutput());
    }
    const ChannelFuture closed = closeGracefully(*served.child, 1h);
    served.peer.receiveAll();
    settle(served.loop);
    CHECK(stateOf(closed) == "pending");
    closeAtOnce(*served.child);
    CHECK(outcomeOf(closed) == "ClosedChannelException");
}

TEST_CASE_FIXTURE(OutcomeFixture, "the future says why a close was not graceful") {
    const OwedReply reply{*ctx};
    const ChannelFuture closed = closeGracefully(channel, 1min);
    embedded.advanceTimeBy(59s);
    SUBCASE("the time ran out") {
        embedded.advanceTimeBy(1s);
        CHECK(stateOf(closed) == "TimeoutException");
    }
    SUBCASE("someone aborted") {
        channel.abort();
        embedded.runPendingTasks();
        CHECK(stateOf(closed) == "ClosedChannelException");
    }
    const ChannelFuture again = closeGracefully(channel, 1min);
    embedded.runPendingTasks();
    CHECK(stateOf(again) == "ClosedChannelException");
}

TEST_CASE("closeAtOnce cuts short even a graceful close that has yet to start") {
    Served<NioServerSocketChannel> served{[](Channel&) {}};
    Hold hold{served.loop};
    closeGracefully(*served.child, 1h);
    const ChannelFuture closed = closeAtOnce(*served.child);
    hold.release();
    CHECK(outcomeOf(closed) == "success");
}

TEST_CASE("a graceful close leaves no timer, and ends even with no loop") {
    std::shared_ptr<Channel> outlives;
    {
        Served<NioServerSocketChannel> served{[](Channel&) {}};
        outlives = served.child;
        const ChannelFuture closed = closeGracefully(*outlives, 1h);
        served.peer.receiveAll();
        served.peer.close();
        CHECK(outcomeOf(closed) == "success");
        CHECK(LoopWatch{served.loop}.awaitSleep() == -1);
    }
    CHECK(outcomeOf(closeGracefully(*outlives, 1h)) == "success");
    const auto unregistered = std::make_shared<NioServerSocketChannel>();
    CHECK(outcomeOf(closeGracefully(*unregistered, 1h)) == "success");
    CHECK_FALSE(unregistered->isOpen());
}

TEST_SUITE_END();

TEST_CASE_FIXTURE(OutcomeFixture, "a limit or a time-out ends a drain, and is reported once") {
    embedded.setPeerReading(false);
    std::string expected;
    SUBCASE("a write limit") {
        embedded.pipeline().addFirst<WriteLimitHandler>(1000U);
        expected = "WriteLimitException";
    }
    SUBCASE("a write time-out") {
        embedded.pipeline().addFirst<WriteTimeoutHandler>(1s);
        expected = "WriteTimeoutException";
    }
    SUBCASE("a read time-out, with a peer that is stuck") {
        embedded.pipeline().addFirst<ReadTimeoutHandler>(1s);
        expected = "ReadTimeoutException";
    }
    channel.writeAndFlush(bytesOf("reply"), channel.newPromise());
    const Future<CloseResult> drained = drain();
    for (int i = 0; i < 100; ++i) {
        channel.writeAndFlush(bytesOf("more"), channel.newPromise());
    }
    embedded.advanceTimeBy(1s);
    CHECK(events.take() == Lines{"P exceptionCaught " + expected});
    CHECK(drained.sync().cutOff == 1);
    CHECK(embedded.ending() == Ending::Reset);
}

}  // namespace
}  // namespace eddy::testing
