#include "basic_handlers.hpp"
#include "probe.hpp"

namespace eddy::testing {
namespace {

/// An IdleStateHandler in an embedded channel, and the events that it fires.
class IdleChannel : public EmbeddedChannel {
public:
    explicit IdleChannel(const IdleTimes& times)
        : EmbeddedChannel{std::make_shared<IdleStateHandler>(times), std::make_shared<Listener>()} {
    }

    Lines after(Duration step) {
        advanceTimeBy(step);
        return listener_->events.take();
    }

private:
    struct Listener final : ChannelHandler {
        void userEventTriggered(ChannelHandlerContext& /*ctx*/, Message&& message) override {
            const auto& event = message.as<IdleStateEvent>();
            const Lines names{"reader", "writer", "all"};
            events.add(names.at(static_cast<std::size_t>(event.state)) +
                       (event.first ? " first" : " again"));
        }
        Journal events;
    };

    std::shared_ptr<Listener> listener_ = pipeline().get<Listener>();
};

TEST_SUITE_BEGIN("idle");

TEST_CASE("an idle event comes each period, and closes nothing") {
    IdleChannel channel{{.reader = 10s}};
    CHECK(channel.after(10s - 1ns).empty());
    CHECK(channel.after(1ns) == Lines{"reader first"});
    CHECK(channel.after(20s) == Lines{"reader again", "reader again"});
    CHECK(channel.channel().isOpen());
}

TEST_CASE("a period counts from the last read, and a read starts a new idle spell") {
    IdleChannel channel{{.reader = 10s}};
    CHECK(channel.after(14s) == Lines{"reader first"});
    channel.writeInbound(1);
    CHECK(channel.after(10s - 1ns).empty());
    CHECK_MESSAGE(channel.after(1ns) == Lines{"reader first"}, "the period began at the read");
}

TEST_CASE("each kind of idleness watches its own direction") {
    IdleChannel channel{{.reader = 10s, .writer = 11s, .all = 12s}};
    channel.after(5s);
    channel.writeOutbound(1);
    CHECK(channel.after(12s) == Lines{"reader first", "writer first", "all first"});
}

TEST_CASE("a write counts when it completes, and not when it is made") {
    IdleChannel channel{{.writer = 10s}};
    channel.setWritable(false);
    channel.after(5s);
    channel.writeOutbound(1);
    CHECK(channel.after(5s) == Lines{"writer first"});
    channel.after(2s);
    channel.setWritable(true);
    CHECK(channel.after(10s - 1ns).empty());
    CHECK(channel.after(1ns) == Lines{"writer first"});
}

TEST_CASE("the timers stop when the handler is removed or its channel closes") {
    IdleChannel channel{{.all = 10s}};
    SUBCASE("removed") {
        channel.pipeline().remove("IdleStateHandler#0");
    }
    SUBCASE("closed") {
        channel.finish();
    }
    CHECK(channel.after(1h).empty());
}

TEST_CASE("a read time-out gives one exception and closes the channel") {
    EmbeddedChannel channel{std::make_shared<ReadTimeoutHandler>(10s)};
    CHECK_THROWS_AS(channel.advanceTimeBy(1h), ReadTimeoutException);
    CHECK_FALSE(channel.channel().isOpen());
}

TEST_CASE("a read keeps a channel from being all idle, but not from being writer idle") {
    IdleChannel channel{{.writer = 10s, .all = 11s}};
    channel.after(5s);
    channel.writeInbound(1);
    CHECK(channel.after(10s) == Lines{"writer first"});
    CHECK(channel.after(1s) == Lines{"all first"});
}

TEST_CASE("a read counts when it comes and when its pass ends, but an empty pass does not") {
    IdleChannel channel{{.reader = 10s}};
    channel.after(9s);
    channel.pipeline().fireChannelRead(1);
    CHECK(channel.after(9s).empty());
    channel.pipeline().fireChannelReadComplete();
    CHECK(channel.after(9s).empty());
    channel.pipeline().fireChannelReadComplete();
    CHECK(channel.after(1s) == Lines{"reader first"});
}

TEST_CASE("a handler that joins an active channel starts then, and only once") {
    IdleChannel channel{{}};
    channel.after(1h);
    channel.pipeline().addFirst<IdleStateHandler>(IdleTimes{.reader = 10s});
    channel.pipeline().fireChannelActive();
    CHECK(channel.after(10s - 1ns).empty());
    CHECK(channel.after(1ns) == Lines{"reader first"});
}

TEST_CASE("a tiny period is a millisecond, and an endless one never ends") {
    CHECK(IdleChannel{{.reader = 1ns}}.after(2ms).size() == 2);
    IdleChannel patient{{.reader = Duration::max()}};
    patient.after(1h);
    patient.writeInbound(1);
    CHECK(patient.after(1000h).empty());
}

TEST_CASE_FIXTURE(ProbeFixture,
                  "what channelIdle throws is an exception event, and the watch goes on") {
    struct Thrower final : IdleStateHandler {
        Thrower() : IdleStateHandler{{.reader = 1s}} {}
        void channelIdle(ChannelHandlerContext& /*ctx*/, IdleStateEvent /*event*/) override {
            throw Boom{};
        }
    };
    EmbeddedChannel channel{std::make_shared<Thrower>(), lastProbe("P", "exceptionCaught")};
    channel.advanceTimeBy(2s);
    CHECK(events.count("Boom") == 2);
}

TEST_CASE("no watch reports on a channel that another's event has closed") {
    struct Closer final : IdleStateHandler {
        Closer() : IdleStateHandler{{.reader = 1s, .writer = 1s, .all = 1s}} {}
        void channelIdle(ChannelHandlerContext& ctx, IdleStateEvent /*event*/) override {
            ++calls;
            ctx.close();
        }
        int calls = 0;
    };
    const auto closer = std::make_shared<Closer>();
    EmbeddedChannel{closer}.advanceTimeBy(1s);
    CHECK(closer->calls == 1);
}

TEST_CASE_FIXTURE(ProbeFixture,
                  "a write may end after the handler has gone, and its failure is not hidden") {
    EmbeddedChannel channel{std::make_shared<IdleStateHandler>(IdleTimes{.writer = 10s}),
                            lastProbe("P", "exceptionCaught")};
    channel.setWritable(false);
    channel.writeOutbound(1);
    channel.pipeline().remove("IdleStateHandler#0");
    channel.runPendingTasks();
    channel.finish();
    CHECK(events.take() == Lines{"P exceptionCaught ClosedChannelException"});
}

TEST_CASE("output that the peer is taking counts only if that is asked for") {
    for (const bool observeOutput : {false, true}) {
        const auto clock = std::make_shared<ManualClock>();
        Journal events;
        NioEventLoopGroup group{1, {.clock = clock}};
        Socket listener = Socket::listeningOn(loopback());
        const auto fill = [&](Channel& own) {
            own.pipeline().addLast<IdleStateHandler>(
                IdleTimes{.reader = 1h, .writer = 1h, .observeOutput = observeOutput});
            own.pipeline().addLast<Probe>(events, "P", "userEventTriggered");
        };
        const auto channel = resultOf(Bootstrap{group}
                                          .channel<NioSocketChannel>()
                                          .option(option::kSoSndBuf, 16384)
                                          .handler(fill)
                                          .connect(listener.localAddress()));
        Peer peer = Peer::acceptFrom(listener);
        channel->writeAndFlush(bytesOf(pattern(16 * kMiB)), channel->newPromise());
        for (int part = 0; part < 2; ++part) {
            peer.receive(kMiB);
            clock->advance(40min);
            settle(group.next());
        }
        CHECK_MESSAGE(events.lines().size() == (observeOutput ? 1 : 2),
                      "it never counts as a read");
    }
}

TEST_CASE("traffic does not move the timer") {
    const auto clock = std::make_shared<ManualClock>();
    NioEventLoopGroup group{1, {.clock = clock}};
    const Socket listener = Socket::listeningOn(loopback());
    const auto fill = [](Channel& own) {
        own.pipeline().addLast<IdleStateHandler>(IdleTimes{.reader = 1000s}).addLast<ch05::Echo>();
    };
    const auto channel =
        resultOf(Bootstrap{group}.channel<NioSocketChannel>().handler(fill).connect(
            listener.localAddress()));
    settle(group.next());
    clock->advance(400s);
    channel->pipeline().fireChannelRead(bytesOf("x"));
    CHECK(LoopWatch{group.next()}.awaitSleep() == 600'000);
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
