// A read time-out ends a peer that is silent or stuck, and no other.

#include "served.hpp"

namespace eddy::testing {
namespace {

struct HealthyFixture : ProbeFixture {
    HealthyFixture() {
        embedded.pipeline()
            .addLast<ReadTimeoutHandler>(10s)
            .addLast<HoldWhileUnwritable>()
            .addLast<Anchor>(ctx)
            .addLast(lastProbe("P", ""));
    }

    ContextHandle ctx;
    EmbeddedChannel embedded;
    Channel& channel = embedded.channel();
};

TEST_CASE_FIXTURE(HealthyFixture,
                  "a peer that waits for a reply is not timed out, until it has had it") {
    OwedReply reply{*ctx};
    embedded.advanceTimeBy(59s);
    reply.release();
    embedded.advanceTimeBy(10s);
    CHECK(channel.isOpen());
    embedded.advanceTimeBy(10s);
    CHECK_FALSE(channel.isOpen());
}

TEST_CASE_FIXTURE(HealthyFixture, "a peer has its whole time after a reply that came late") {
    ctx->schedule([reply = OwedReply{*ctx}] { reply->writeAndFlush(bytesOf("late")); }, 9s);
    embedded.advanceTimeBy(18s);
    CHECK(channel.isOpen());
    embedded.advanceTimeBy(1s);
    CHECK_FALSE(channel.isOpen());
}

TEST_CASE_FIXTURE(HealthyFixture, "writes that nobody asked for do not excuse a silent peer") {
    ctx->scheduleAtFixedRate([this] { ctx->writeAndFlush(bytesOf("beat")); }, 1s, 1s);
    embedded.advanceTimeBy(10s);
    CHECK_FALSE(channel.isOpen());
}

TEST_CASE_FIXTURE(HealthyFixture, "writes that we are keeping back are not the peer's fault") {
    const OwedReply reply{*ctx};
    reply->write(bytesOf("not flushed, like a reply that waits behind a stream"));
    embedded.advanceTimeBy(1min);
    CHECK(channel.isOpen());
}

TEST_CASE_FIXTURE(HealthyFixture, "a reply that never ends does not excuse a peer that is stuck") {
    embedded.setPeerReading(false);
    const OwedReply reply{*ctx};
    ctx->scheduleAtFixedRate([this] { ctx->writeAndFlush(bytesOf("more")); }, 0s, 1s);
    embedded.advanceTimeBy(10s);
    CHECK(embedded.ending() == EmbeddedChannel::Ending::Reset);
}

TEST_CASE_FIXTURE(HealthyFixture,
                  "our own pause does not make a peer silent, or excuse one that is") {
    const ReadPause pause = channel.pauseReading();
    bool sends = false;
    SUBCASE("it sends") {
        embedded.peerSends(bytesOf("unheard"));
        sends = true;
    }
    SUBCASE("it does not") {}
    embedded.advanceTimeBy(1min);
    CHECK(channel.isOpen() == sends);
}

TEST_CASE_FIXTURE(HealthyFixture, "a peer that sends and never reads is timed out") {
    embedded.setPeerReading(false);
    embedded.writeOutbound(bytesOf(pattern(100'000)));
    embedded.peerSends(bytesOf("more"));
    embedded.advanceTimeBy(10s);
    CHECK(embedded.ending() == EmbeddedChannel::Ending::Reset);
}

TEST_CASE("a peer that is working through a backlog of output is not timed out") {
    const auto clock = std::make_shared<ManualClock>();
    NioEventLoopGroup group{1, {.clock = clock}};
    Socket listener = Socket::listeningOn(loopback());
    listener.set(kSoRcvBuf, 65536);  // so that each part below is more than the kernels hold
    const auto fill = [](Channel& own) {
        own.pipeline().addLast<ReadTimeoutHandler>(1h).addLast<PauseWhileUnwritable>();
    };
    const auto channel = resultOf(Bootstrap{group}
                                      .channel<NioSocketChannel>()
                                      .option(option::kSoSndBuf, 16384)
                                      .handler(fill)
                                      .connect(listener.localAddress()));
    Peer peer = Peer::acceptFrom(listener);
    channel->writeAndFlush(bytesOf(pattern(4 * kMiB)), channel->newPromise());
    for (int part = 0; part < 4; ++part) {
        peer.receive(512 * kKiB);
        clock->advance(40min);
        settle(group.next());
    }
    CHECK(channel->isOpen());
}

class EndsReadComplete final : public ChannelHandler {
    void channelReadComplete(ChannelHandlerContext& /*ctx*/) override {}
};

TEST_CASE_FIXTURE(HealthyFixture,
                  "messages count as activity even if channelReadComplete never comes") {
    embedded.pipeline().addFirst<EndsReadComplete>();
    for (int i = 0; i < 20; ++i) {
        embedded.peerSends(bytesOf("x"));
        embedded.advanceTimeBy(9s);
    }
    CHECK(channel.isOpen());
}

class LeavesAtOnce final : public IdleStateHandler {
public:
    LeavesAtOnce() : IdleStateHandler{{.reader = 1s}} {}

    void handlerAdded(ChannelHandlerContext& ctx) override {
        ctx.pipeline().remove(*this);
        IdleStateHandler::handlerAdded(ctx);
    }
};

TEST_CASE_FIXTURE(ProbeFixture, "an idle handler that starts after its removal sets no timer") {
    EmbeddedChannel embedded{std::make_shared<LeavesAtOnce>(), probe("P", "userEventTriggered")};
    embedded.advanceTimeBy(1min);
    CHECK(events.take().empty());
}

}  // namespace
}  // namespace eddy::testing
