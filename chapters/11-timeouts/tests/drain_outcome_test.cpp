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

}  // namespace
}  // namespace eddy::testing
