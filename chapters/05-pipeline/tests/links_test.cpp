#include "probe.hpp"

namespace eddy::testing {
namespace {

const std::string kComings = "handlerAdded handlerRemoved channelRead";

TEST_CASE_FIXTURE(ProbeFixture, "a handler goes where it is put, seen from either end") {
    EmbeddedChannel channel;
    channel.pipeline()
        .addLast("C", probe("C", "write"))
        .addFirst("A", probe("A", "write"))
        .addAfter("C", "D", probe("D", "write"))
        .addBefore("C", "B", probe("B", "write"));
    CHECK(channel.pipeline().names() == Lines{"A", "B", "C", "D"});
    channel.writeOutbound(7);
    CHECK_MESSAGE(
        events.take() == (Lines{"D write int", "C write int", "B write int", "A write int"}),
        "the links towards the head must be right too");
}

TEST_CASE_FIXTURE(ProbeFixture, "a removed handler sees nothing more, from either end") {
    EmbeddedChannel channel;
    channel.pipeline().addLast("A", probe("A", "channelRead write")).addLast("B", probe("B", "*"));
    channel.pipeline().remove("B").addLast("C", probe("C", "channelRead write"));
    events.take();
    channel.writeInbound(7);
    channel.writeOutbound(7);
    CHECK(events.take() ==
          Lines{"A channelRead int", "C channelRead int", "C write int", "A write int"});
}

TEST_CASE_FIXTURE(ProbeFixture, "a handler that has removed itself can still pass things on") {
    const auto leave = [](ChannelHandlerContext& ctx, Message&& message) {
        ctx.pipeline().remove(ctx.name());
        ctx.writeAndFlush(1);
        ctx.fireChannelRead(std::move(message));
    };
    EmbeddedChannel channel{probe("A", "channelRead handlerRemoved", leave),
                            probe("B", "channelRead")};
    INFO("a node that is unlinked keeps its own links");
    channel.writeInbound(7, 8);
    CHECK(events.take() ==
          Lines{"A channelRead int", "A handlerRemoved", "B channelRead int", "B channelRead int"});
    CHECK(channel.readOutbound<int>() == 1);
}

TEST_CASE_FIXTURE(ProbeFixture, "an event from a removed handler skips others that have left") {
    const auto bothLeave = [](ChannelHandlerContext& ctx, Message&& message) {
        ctx.pipeline().remove("A").remove("B");
        ctx.fireChannelRead(std::move(message));
    };
    EmbeddedChannel channel;
    channel.pipeline()
        .addLast("A", probe("A", "", bothLeave))
        .addLast("B", probe("B", "channelRead"));
    CHECK(channel.writeInbound(7));
    CHECK_MESSAGE(events.take().empty(), "an unlinked node must take no more events");
}

TEST_CASE_FIXTURE(ProbeFixture, "a mistake in changing a pipeline is named, and changes nothing") {
    const auto once = std::make_shared<ChannelHandler>();
    EmbeddedChannel channel{once, std::make_shared<ChannelHandler>()};
    ChannelPipeline& pipeline = channel.pipeline();
    CHECK(contains(errorFrom([&] { pipeline.addLast(once); }), "is not sharable"));
    CHECK(contains(errorFrom([&] { pipeline.remove("nobody"); }), "no handler named nobody"));
    CHECK(contains(errorFrom([&] { pipeline.addLast("ChannelHandler#0", probe("", "")); }),
                   "already has a handler named ChannelHandler#0"));
    CHECK(pipeline.names() == Lines{"ChannelHandler#0", "ChannelHandler#1"});
}

TEST_CASE_FIXTURE(ProbeFixture, "a handler whose handlerAdded throws is taken out again") {
    struct Unwilling final : ChannelHandler {
        void handlerAdded(ChannelHandlerContext& /*ctx*/) override { throw Boom{}; }
    };
    EmbeddedChannel channel{lastProbe("A", "exceptionCaught")};
    channel.pipeline().addLast<Unwilling>();
    CHECK(channel.pipeline().names() == Lines{"Probe#0"});
    CHECK(events.take() == Lines{"A exceptionCaught Boom"});
}

TEST_SUITE_BEGIN("replace");

TEST_CASE_FIXTURE(ProbeFixture, "replace adds before it removes, and the old forwards to the new") {
    const auto makeWay = [this](ChannelHandlerContext& ctx, Message&& message) {
        ctx.pipeline().replace(ctx.name(), "new", probe("new", kComings));
        ctx.fireChannelRead(std::move(message));
    };
    EmbeddedChannel channel{probe("old", "handlerRemoved", makeWay)};
    channel.writeInbound(7);
    CHECK(events.take() == Lines{"new handlerAdded", "old handlerRemoved", "new channelRead int"});
}

TEST_CASE_FIXTURE(ProbeFixture, "what a replaced handler still writes goes through the new one") {
    const auto makeWay = [this](ChannelHandlerContext& ctx, Message&& message) {
        ctx.pipeline().replace(ctx.name(), "new", probe("new", "write"));
        ctx.write(std::move(message));
    };
    EmbeddedChannel channel{probe("A", "write"), probe("old", "write", makeWay)};
    channel.writeInbound(7);
    CHECK(events.take() == Lines{"new write int", "A write int"});
}

TEST_CASE_FIXTURE(ProbeFixture, "the new handler has the old one's place, seen from either end") {
    const std::string wanted = "channelRead write";
    EmbeddedChannel channel{probe("A", wanted), probe("old", wanted), probe("Z", wanted)};
    channel.pipeline().replace("Probe#1", "new", probe("new", wanted));
    CHECK(channel.pipeline().names() == Lines{"Probe#0", "new", "Probe#2"});
    channel.writeInbound(7);
    CHECK(events.take() == Lines{"A channelRead int", "new channelRead int", "Z channelRead int"});
    channel.writeOutbound(7);
    CHECK(events.take() == Lines{"Z write int", "new write int", "A write int"});
}

TEST_CASE_FIXTURE(ProbeFixture,
                  "a replaced handler gets no more callbacks, even for its own throw") {
    const auto makeWay = [this](ChannelHandlerContext& ctx, Message&&) {
        ctx.pipeline().replace(ctx.name(), "new", lastProbe("new", "exceptionCaught"));
        throw Boom{};
    };
    EmbeddedChannel channel{probe("old", "exceptionCaught", makeWay)};
    channel.writeInbound(7);
    CHECK_MESSAGE(events.take() == Lines{"new exceptionCaught Boom"},
                  "its state says that it has left");
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
