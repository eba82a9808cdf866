// A write has one place in the order, and one result.

#include "probe.hpp"

namespace eddy::testing {
namespace {

/// Writes each message between brackets, in three parts.
class Brackets final : public ChannelHandler {
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override {
        ctx.write(bytesOf("["));
        ctx.write(std::move(message));
        ctx.write(bytesOf("]"), promise);
    }
};

class WritesWhenFull final : public ChannelHandler {
    void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
        if (!ctx.channel().isWritable()) {
            ctx.write(bytesOf("full"));
        }
    }
};

TEST_SUITE_BEGIN("one-write");

TEST_CASE("a change of writability is not announced in the middle of a write") {
    EmbeddedChannel embedded{std::make_shared<Brackets>(), std::make_shared<WritesWhenFull>()};
    embedded.channel().setOption(option::kWriteBufferWaterMark, {.low = 1, .high = 100});
    embedded.writeOutbound(bytesOf("body"));
    CHECK(sentBy(embedded) == "[body][full]");
}

TEST_CASE("a write is either cancelled or sent, and never both") {
    EmbeddedChannel embedded{std::make_shared<Brackets>()};
    const ChannelPromise promise = embedded.channel().newPromise();
    promise.setCancellable(true);
    SUBCASE("before it starts") {
        REQUIRE(promise.future().cancel());
        embedded.channel().writeAndFlush(bytesOf("x"), promise);
        CHECK(sentBy(embedded).empty());
    }
    SUBCASE("afterwards") {
        CHECK_FALSE(embedded.channel().write(bytesOf("x"), promise).cancel());
        embedded.channel().flush();
        CHECK(sentBy(embedded) == "[x]");
        CHECK(promise.future().isSuccess());
    }
}

TEST_CASE("a close whose promise was cancelled does not happen") {
    EmbeddedChannel embedded;
    const ChannelPromise promise = embedded.channel().newPromise();
    promise.setCancellable(true);
    promise.future().cancel();
    embedded.channel().shutdownOutput(promise);
    embedded.channel().close(promise);
    CHECK(embedded.ending() == EmbeddedChannel::Ending::None);
}

TEST_CASE("a write that throws does not hide later changes of writability") {
    struct OnlyBytes final : ChannelHandler {
        void write(ChannelHandlerContext& ctx, Message&& message,
                   const ChannelPromise& promise) override {
            ctx.write(std::move(message.as<ByteBuf>()), promise);
        }
    };
    EmbeddedChannel embedded{std::make_shared<OnlyBytes>(), std::make_shared<WritesWhenFull>()};
    embedded.channel().setOption(option::kWriteBufferWaterMark, {.low = 1, .high = 100});
    embedded.channel().write(7, embedded.channel().newPromise());
    embedded.writeOutbound(bytesOf(std::string(200, 'x')));
    CHECK(sentBy(embedded).ends_with("full"));
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
