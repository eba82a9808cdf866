// What one would write first, each beside the input that breaks it. The lesson quotes both.

#include "served.hpp"

namespace eddy::testing::plain {
namespace {

struct TimerForEachRead final : ChannelHandler {
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        if (timer) {
            timer->cancel();
        }
        timer = ctx.schedule([&ctx] { ctx.close(); }, 10s);
        ++timersSet;
        ctx.fireChannelRead(std::move(message));
    }

    std::optional<Future<void>> timer;
    int timersSet = 0;
};

TEST_CASE("a plain time-out sets a timer for every message") {
    const auto timeout = std::make_shared<TimerForEachRead>();
    EmbeddedChannel channel{timeout};
    for (int i = 0; i < 1000; ++i) {
        channel.writeInbound(i);
    }
    CHECK(timeout->timersSet == 1000);  // and none of them will run
}

TEST_CASE("a plain time-out closes a client that is waiting for us") {
    ContextHandle ctx;
    EmbeddedChannel channel{std::make_shared<TimerForEachRead>(), std::make_shared<Anchor>(ctx)};
    channel.writeInbound(std::string{"a request that takes us 15 s"});
    const OwedReply owed{*ctx};
    channel.advanceTimeBy(10s);
    CHECK_FALSE(channel.channel().isOpen());
}

struct BigReplies final : SimpleChannelInboundHandler<ByteBuf> {
    void channelRead0(ChannelHandlerContext& ctx, ByteBuf&& /*request*/) override {
        ctx.writeAndFlush(bytesOf(std::string(10'000, 'x')));
    }
};

TEST_CASE("a plain pause does not hold back the requests of the read in hand") {
    EmbeddedChannel channel{std::make_shared<PauseWhileUnwritable>(),
                            std::make_shared<LineBasedFrameDecoder>(80U),
                            std::make_shared<BigReplies>()};
    channel.setPeerReading(false);
    channel.writeInbound(bytesOf(std::string(1000, '\n')));
    CHECK(channel.channel().pendingWriteBytes() > 10'000'000);
}

TEST_CASE("a plain drain loses the end of a reply if the client speaks again") {
    Served<NioServerSocketChannel> served{[](Channel&) {}, 16384};
    served.child->setOption(option::kSoSndBuf, 200'000);
    served.child->write(bytesOf(pattern(128 * 1024UL)));
    CHECK(outcomeOf(closeAfterFlush(*served.child)) == "success");  // the kernel has it all
    served.peer.send("the next request");
    CHECK(endingSeenBy(served.peer) == "a reset");
}

}  // namespace
}  // namespace eddy::testing::plain
