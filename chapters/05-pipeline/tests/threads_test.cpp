#include "plain_channels.hpp"
#include "probe.hpp"

namespace eddy::testing {
namespace {

/// One connection on a real loop. It has no bootstrap, so that these test the pipeline alone.
struct OnALoop {
    explicit OnALoop(const std::function<void(Channel&)>& fill) {
        fill(*child);
        runOn(loop, [this] { child->unsafe().registerChannel(loop); });
        settle(loop);
    }

    Connection ends = Connection::open();
    Peer& peer = ends.peer;
    NioEventLoopGroup workers{1, {.name = "worker"}};
    NioEventLoop& loop = workers.next();
    std::shared_ptr<Channel> child =
        std::make_shared<ch05::SocketChannel>(AcceptedSocket{.socket = std::move(ends.ours)});
};

TEST_SUITE_BEGIN("threads");

TEST_CASE_FIXTURE(ProbeFixture, "calls from another thread hop to the loop, and keep their order") {
    OnALoop served{[](Channel&) {}};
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

TEST_CASE_FIXTURE(ProbeFixture, "a handle that outlives its channel and its loop fails cleanly") {
    std::optional<ContextHandle> handle;
    {
        const auto keep = [&](ChannelHandlerContext& ctx, Message&&) { handle = ctx.handle(); };
        OnALoop served{[&](Channel& child) { child.pipeline().addLast(probe("A", "", keep)); }};
        runOn(served.loop, [&] { served.child->pipeline().fireChannelRead(7); });
    }
    ChannelHandlerContext& ctx = **handle;
    ctx.fireChannelRead(7);
    CHECK(stateOf(ctx.writeAndFlush(bytesOf("late"), ctx.newPromise())) ==
          "ClosedChannelException");
    CHECK(stateOf(ctx.bind(loopback(), ctx.newPromise())) == "ClosedChannelException");
    CHECK(stateOf(ctx.close()) == "success");
}

TEST_CASE_FIXTURE(ProbeFixture, "whatever a callback does to its channel, it ends once, in order") {
    Probe::OnRead act;
    OnALoop served{[&](Channel& child) {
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
    served.loop.execute([&served] { served.peer.send("go"); });
    events.await("handlerRemoved");
    CHECK(events.take() == Lines{"B channelInactive", "B handlerRemoved"});
}

TEST_CASE_FIXTURE(ProbeFixture,
                  "a queued event finds its handler when it runs, and not when it is fired") {
    OnALoop served{
        [this](Channel& child) { child.pipeline().addLast("old", lastProbe("old", "*")); }};
    ChannelPipeline& pipeline = served.child->pipeline();
    const LogCapture log;
    Hold hold{served.loop};
    pipeline.replace(
        "old", "new",
        lastProbe("new", "channelRead userEventTriggered exceptionCaught flush close"));
    events.take();
    pipeline.fireChannelRead(7);
    pipeline.fireUserEventTriggered(8);
    pipeline.fireExceptionCaught(std::make_exception_ptr(Boom{}));
    pipeline.flush();
    const ChannelFuture closed = pipeline.close();
    CHECK_MESSAGE(events.take().empty(), "no callback runs on the caller's thread");
    hold.release();
    CHECK(outcomeOf(closed) == "success");
    CHECK(events.take() == Lines{"old handlerRemoved", "new channelRead int",
                                 "new userEventTriggered int", "new exceptionCaught Boom",
                                 "new flush", "new close"});
}

TEST_CASE_FIXTURE(ProbeFixture,
                  "a request to read is queued too, and a queued close cannot be cancelled") {
    OnALoop served{[this](Channel& child) { child.pipeline().addLast(probe("A", "read close")); }};
    events.take();
    Hold hold{served.loop};
    served.child->read();
    const ChannelPromise promise = served.child->newPromise();
    promise.setCancellable(true);
    const ChannelFuture closed = served.child->close(promise);
    CHECK_FALSE(closed.cancel());
    CHECK_MESSAGE(events.take().empty(), "no callback runs on the caller's thread");
    hold.release();
    CHECK(outcomeOf(closed) == "success");
    CHECK(events.take() == Lines{"A read", "A close"});
}

TEST_CASE_FIXTURE(ProbeFixture, "what a close with the void promise throws is not lost") {
    struct Stubborn final : ChannelHandler {
        void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
            if (promise.isVoid()) {
                throw Boom{};
            }
            ctx.close(promise);
        }
    };
    EmbeddedChannel embedded{std::make_shared<Stubborn>(), lastProbe("Z", "exceptionCaught")};
    embedded.channel().close(ChannelPromise{});
    embedded.runPendingTasks();
    CHECK(events.take() == Lines{"Z exceptionCaught Boom"});
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
