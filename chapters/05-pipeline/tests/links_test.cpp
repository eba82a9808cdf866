#include "plain_channels.hpp"
#include "probe.hpp"

namespace eddy::testing {
namespace {

const std::string kComings = "handlerAdded handlerRemoved channelRead";

TEST_SUITE_BEGIN("links");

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

TEST_CASE_FIXTURE(ProbeFixture, "a handler whose handlerAdded throws is taken out again") {
    struct Unwilling final : ChannelHandler {
        void handlerAdded(ChannelHandlerContext& /*ctx*/) override { throw Boom{}; }
    };
    EmbeddedChannel channel{lastProbe("A", "exceptionCaught")};
    channel.pipeline().addLast<Unwilling>();
    CHECK(channel.pipeline().names() == Lines{"Probe#0"});
    CHECK(events.take() == Lines{"A exceptionCaught Boom"});
}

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

TEST_CASE_FIXTURE(ProbeFixture, "a removed handler lives until a later task, and no longer") {
    EmbeddedChannel channel;
    channel.pipeline().addLast("A", probe("A", ""));
    const std::weak_ptr<Probe> handler = channel.pipeline().get<Probe>();
    SUBCASE("after a remove") {
        channel.pipeline().remove("A");
    }
    SUBCASE("after a replace") {
        channel.pipeline().replace("A", "B", std::make_shared<ChannelHandler>());
    }
    CHECK_FALSE_MESSAGE(handler.expired(), "one of its callbacks could be on the stack");
    channel.runPendingTasks();
    CHECK(handler.expired());
}

TEST_CASE_FIXTURE(ProbeFixture,
                  "a handler's timers have ended by its handlerRemoved, which may throw") {
    struct Leaver final : ChannelHandler {
        void handlerAdded(ChannelHandlerContext& ctx) override {
            timer = ctx.schedule([] {}, 1s);
        }
        void handlerRemoved(ChannelHandlerContext& /*ctx*/) override {
            hadEnded = timer->isCancelled();
            throw Boom{};
        }
        std::optional<Future<void>> timer;
        bool hadEnded = false;
    };
    const auto leaver = std::make_shared<Leaver>();
    EmbeddedChannel channel{lastProbe("A", "exceptionCaught"), leaver};
    channel.pipeline().remove(*leaver);
    CHECK(leaver->hadEnded);
    CHECK(events.take() == Lines{"A exceptionCaught Boom"});
}

TEST_CASE_FIXTURE(ProbeFixture,
                  "a handler that leaves in its handlerAdded, and then throws, leaves once") {
    struct Fickle final : Probe {
        using Probe::Probe;
        void handlerAdded(ChannelHandlerContext& ctx) override {
            ctx.pipeline().remove(ctx.name()).addLast("heir", std::make_shared<ChannelHandler>());
            throw Boom{};
        }
    };
    EmbeddedChannel channel{lastProbe("A", "exceptionCaught")};
    channel.pipeline().addLast<Fickle>(events, "B", "handlerRemoved");
    CHECK(events.take() == Lines{"B handlerRemoved", "A exceptionCaught Boom"});
    CHECK(channel.pipeline().names() == Lines{"Probe#0", "heir"});
}

TEST_CASE_FIXTURE(ProbeFixture,
                  "a handler that waits for handlerAdded takes nothing, and may go unheard") {
    struct Hasty final : ChannelHandler {
        explicit Hasty(std::shared_ptr<Probe> probe) : heir{std::move(probe)} {}
        void handlerAdded(ChannelHandlerContext& ctx) override {
            ctx.fireChannelRead(7);
            ctx.pipeline().remove(ctx.name()).remove("Probe#0").replace("Probe#1", "D", heir);
        }
        std::shared_ptr<Probe> heir;
    };
    const EmbeddedChannel channel{std::make_shared<Hasty>(probe("D", "handlerAdded")),
                                  probe("A", kComings), probe("B", kComings), probe("C", kComings)};
    CHECK(events.take() == Lines{"D handlerAdded", "C handlerAdded"});
}

TEST_CASE_FIXTURE(ProbeFixture, "until registration, no change of the list calls a handler") {
    const LogCapture log;
    const auto channel = std::make_shared<ch05::ServerSocketChannel>();
    channel->pipeline().addLast("A", probe("A", "*")).addLast("B", probe("B", "*"));
    channel->pipeline().replace("A", "C", probe("C", "*")).remove("B").fireChannelRead(7);
    CHECK(events.take().empty());
    CHECK(channel->pipeline().names() == Lines{"C"});
}

TEST_SUITE_END();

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

}  // namespace
}  // namespace eddy::testing
