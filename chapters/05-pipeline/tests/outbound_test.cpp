#include "probe.hpp"

namespace eddy::testing {
namespace {

struct Refuser final : ChannelHandler {
    void write(ChannelHandlerContext& /*ctx*/, Message&& /*message*/,
               const ChannelPromise& /*promise*/) override {
        throw Boom{};
    }
};

TEST_SUITE_BEGIN("outbound");

TEST_CASE_FIXTURE(ProbeFixture, "channel.write starts at the tail and runs towards the head") {
    EmbeddedChannel channel{probe("A", "write"), std::make_shared<ChannelHandler>(),
                            std::make_shared<ChannelHandler>(), probe("B", "write")};
    channel.writeOutbound(7);
    CHECK(events.take() == Lines{"B write int", "A write int"});
    CHECK(channel.readOutbound<int>() == 7);
}

TEST_CASE_FIXTURE(ProbeFixture, "ctx.write starts at the handler before the caller") {
    const auto reply = [](auto& ctx, Message&& message) { ctx.writeAndFlush(std::move(message)); };
    EmbeddedChannel channel{probe("A", "write"), probe("B", "write", reply), probe("C", "write")};
    channel.writeInbound(7);
    CHECK_MESSAGE(events.take() == Lines{"A write int"}, "outbound operations go towards the head");
    CHECK(channel.readOutbound<int>() == 7);
}

TEST_CASE_FIXTURE(ProbeFixture, "a write waits for a flush, which completes its promise") {
    EmbeddedChannel channel;
    const ChannelFuture written = channel.channel().write(7, channel.channel().newPromise());
    CHECK(stateOf(written) == "pending");
    channel.channel().flush();
    CHECK(stateOf(written) == "success");
}

TEST_CASE_FIXTURE(ProbeFixture, "a write that throws fails its promise, and nothing else") {
    EmbeddedChannel channel{std::make_shared<Refuser>(), lastProbe("A", "exceptionCaught")};
    channel.channel().write(7, watched("promise", channel.channel()));
    CHECK(events.take() == Lines{"promise Boom"});
}

TEST_CASE_FIXTURE(ProbeFixture, "a write with no promise reports its failure from the head") {
    EmbeddedChannel channel{lastProbe("A", "exceptionCaught"), std::make_shared<Refuser>()};
    channel.writeOutbound(7);
    CHECK(events.take() == Lines{"A exceptionCaught Boom"});
}

TEST_CASE_FIXTURE(ProbeFixture, "a close fails the writes that wait, and any that come later") {
    EmbeddedChannel channel;
    channel.channel().write(1, watched("waiting", channel.channel()));
    channel.finish();
    channel.channel().write(2, watched("late", channel.channel()));
    CHECK(events.take() == Lines{"waiting ClosedChannelException", "late ClosedChannelException"});
}

TEST_CASE_FIXTURE(ProbeFixture,
                  "a write of the wrong type names the handler that could not take it") {
    struct Picky final : ChannelHandler {
        void write(ChannelHandlerContext& ctx, Message&& message,
                   const ChannelPromise& promise) override {
            ctx.write(message.as<ByteBuf>().copy(), promise);
        }
    };
    EmbeddedChannel channel{std::make_shared<Picky>()};
    CHECK(errorFrom([&] { channel.writeOutbound(7); }) ==
          "MessageTypeException: handler Picky#0 expected ByteBuf but got int");
}

TEST_CASE_FIXTURE(ProbeFixture,
                  "a close that throws fails its promise, and the channel stays open") {
    struct Clinging final : ChannelHandler {
        void close(ChannelHandlerContext& /*ctx*/, const ChannelPromise& /*promise*/) override {
            throw Boom{};
        }
    };
    EmbeddedChannel channel{std::make_shared<Clinging>(), lastProbe("A", "exceptionCaught")};
    channel.channel().close(watched("promise", channel.channel()));
    CHECK(events.take() == Lines{"promise Boom"});
    CHECK(channel.channel().isOpen());
}

TEST_CASE_FIXTURE(ProbeFixture,
                  "once it has started, a connect can be cancelled, and a bind cannot") {
    struct Slow final : ChannelHandler {
        void bind(ChannelHandlerContext& /*ctx*/, const SocketAddress& /*local*/,
                  const ChannelPromise& /*promise*/) override {}
        void connect(ChannelHandlerContext& /*ctx*/, const SocketAddress& /*remote*/,
                     const ChannelPromise& /*promise*/) override {}
    };
    EmbeddedChannel embedded{std::make_shared<Slow>()};
    const auto cancellable = [&embedded] {
        ChannelPromise promise = embedded.channel().newPromise();
        promise.setCancellable(true);
        return promise;
    };
    CHECK(embedded.channel().connect(loopback(), cancellable()).cancel());
    CHECK_FALSE(embedded.channel().bind(loopback(), cancellable()).cancel());
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
