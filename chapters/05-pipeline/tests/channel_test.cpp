#include "basic_handlers.hpp"
#include "plain_channels.hpp"
#include "served.hpp"

namespace eddy::testing {
namespace {

using PlainServed = Served<ch05::ServerSocketChannel>;

TEST_CASE_FIXTURE(ProbeFixture, "whatever a callback does to its channel, it ends once, in order") {
    Probe::OnRead act;
    PlainServed served{[&](Channel& child) {
        const auto onRead = [&act](auto& ctx, Message&& message) { act(ctx, std::move(message)); };
        child.pipeline().addLast(probe("A", "", onRead));
        child.pipeline().addLast(probe("B", "channelInactive handlerRemoved"));
    }};
    SUBCASE("closes it twice") {
        act = [](ChannelHandlerContext& ctx, Message&&) {
            ctx.close();
            ctx.channel().close();
        };
    }
    SUBCASE("removes itself and closes it") {
        act = [](ChannelHandlerContext& ctx, Message&&) {
            ctx.pipeline().remove(ctx.name());
            ctx.close();
        };
    }
    SUBCASE("stops its loop") {
        act = [&served](auto&, Message&&) { served.loop.shutdownGracefully(0s); };
    }
    served.child.reset();
    served.accepted = decltype(served.accepted)::unbound();
    served.loop.execute([&served] { served.peer.send("go"); });
    events.await("handlerRemoved");
    CHECK(events.take() == Lines{"B channelInactive", "B handlerRemoved"});
}

TEST_CASE_FIXTURE(ProbeFixture, "calls from another thread hop to the loop, and keep their order") {
    PlainServed served{[](Channel&) {}};
    const auto whereAmI = [this](auto&, Message&&) { events.add(threadName()); };
    served.child->pipeline().addLast(probe("A", "", whereAmI)).fireChannelRead(7);
    std::string expected;
    for (int i = 0; i < 200; ++i) {
        expected += std::to_string(i);
        served.child->write(bytesOf(std::to_string(i)));
    }
    served.child->flush();
    CHECK(served.peer.receive(expected.size()) == expected);
    CHECK(events.take() == Lines{"worker-0"});
}

TEST_CASE_FIXTURE(ProbeFixture, "a mistake in a change from another thread is an exception event") {
    const PlainServed served{
        [&](Channel& c) { c.pipeline().addLast(lastProbe("A", "exceptionCaught")); }};
    served.child->pipeline().remove("nobody");
    events.await("A exceptionCaught invalid_argument");
    CHECK(served.child->isOpen());
}

TEST_CASE_FIXTURE(ProbeFixture, "a handle that outlives its channel and its loop fails cleanly") {
    std::optional<ContextHandle> handle;
    {
        const auto keep = [&](ChannelHandlerContext& ctx, Message&&) { handle = ctx.handle(); };
        PlainServed served{[&](Channel& child) { child.pipeline().addLast(probe("A", "", keep)); }};
        served.arrive("x");
    }
    ChannelHandlerContext& ctx = **handle;
    ctx.fireChannelRead(7);
    CHECK(stateOf(ctx.writeAndFlush(bytesOf("late"), ctx.newPromise())) ==
          "ClosedChannelException");
    CHECK(stateOf(ctx.close()) == "success");
}

TEST_CASE("a closed channel lets go of its handlers and attributes, even in a cycle") {
    std::weak_ptr<Channel> weak;
    {
        const PlainServed served{[](Channel& child) {
            child.attr(AttributeKey<std::shared_ptr<Channel>>{"self"}) = child.shared_from_this();
        }};
        weak = served.child;
    }
    CHECK(weak.expired());
}

TEST_CASE("an exception that nobody handles is logged, and the channel stays open") {
    const LogCapture log;
    const PlainServed served{[](Channel&) {}};
    served.child->writeAndFlush(std::string{"not a ByteBuf"});
    log.await("no handler dealt with UnsupportedOperationException");
    CHECK(served.child->isOpen());
}

TEST_CASE("a logging handler writes one line for each event, and changes nothing") {
    const LogCapture log;
    EmbeddedChannel channel{std::make_shared<LoggingHandler>()};
    channel.writeInbound(bytesOf("ping\n"));
    CHECK(log.count(R"(LoggingHandler#0 channelRead "ping\n")") == 1);
    CHECK(channel.readInbound<ByteBuf>()->toString() == "ping\n");
}

}  // namespace
}  // namespace eddy::testing
