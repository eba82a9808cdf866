#include <eddy/detail/backlog.hpp>

#include "served.hpp"

namespace eddy::testing {
namespace {

struct BacklogFixture {
    bool isReading() { return channel.channel().unsafe().isReading(); }

    EmbeddedChannel channel;
    Backlog backlog{{.events = 4, .bytes = 1000}};
};

TEST_SUITE_BEGIN("backlog");

TEST_CASE_FIXTURE(BacklogFixture, "too many events pause reading until half are left") {
    for (int i = 0; i < 4; ++i) {
        backlog.onQueued(channel.channel(), 0);
    }
    CHECK(isReading());
    backlog.onQueued(channel.channel(), 0);
    CHECK_FALSE(isReading());
    backlog.onFinished(0);
    backlog.onFinished(0);
    CHECK_FALSE_MESSAGE(isReading(), "3 of 4 is not yet down to half");
    backlog.onFinished(0);
    CHECK(isReading());
}

TEST_CASE_FIXTURE(BacklogFixture, "too many bytes pause reading, however few the events") {
    backlog.onQueued(channel.channel(), 400);
    backlog.onQueued(channel.channel(), 601);
    CHECK_FALSE(isReading());
    backlog.onFinished(400);
    CHECK_FALSE_MESSAGE(isReading(), "both figures must be down to half");
    backlog.onFinished(601);
    CHECK(isReading());
}

TEST_CASE_FIXTURE(BacklogFixture, "whoever waits for an empty backlog runs after the last event") {
    const auto handle = Promise<ContextHandle>::unbound();
    Journal events;
    channel.pipeline().addLast<Probe>(
        events, "", "", [&](auto& ctx, Message&&) { handle.trySuccess(ctx.handle()); });
    channel.writeInbound(1);

    backlog.onQueued(channel.channel(), 0);
    backlog.onQueued(channel.channel(), 0);
    backlog.whenEmpty(*handle.future().sync(), [&] { events.add("empty"); });
    backlog.onFinished(0);
    CHECK(events.lines().empty());
    CHECK_FALSE(isReading());
    backlog.onFinished(0);
    CHECK(events.lines() == Lines{"empty"});
    CHECK(isReading());
}

TEST_CASE_FIXTURE(BacklogFixture, "the limit itself is not too much, and half of it is enough") {
    backlog.onQueued(channel.channel(), 500);
    backlog.onQueued(channel.channel(), 500);
    CHECK(isReading());
    backlog.onQueued(channel.channel(), 1);
    backlog.onFinished(500);
    CHECK_FALSE(isReading());
    backlog.onFinished(1);
    CHECK(isReading());
}

TEST_CASE_FIXTURE(BacklogFixture,
                  "all who wait run in order, and one may add to the backlog and wait again") {
    ContextHandle ctx;
    channel.pipeline().addLast<Anchor>(ctx);
    Journal events;
    backlog.whenEmpty(*ctx, [&] { events.add("at once"); });
    backlog.onQueued(channel.channel(), 0);
    backlog.whenEmpty(*ctx, [&] { events.add("first"); });
    backlog.whenEmpty(*ctx, [&] {
        backlog.onQueued(channel.channel(), 0);
        backlog.whenEmpty(*ctx, [&] { events.add("again"); });
    });
    backlog.onFinished(0);
    CHECK(events.take() == Lines{"at once", "first"});
    CHECK_FALSE(isReading());
    backlog.onFinished(0);
    CHECK(events.take() == Lines{"again"});
    CHECK(isReading());
}

TEST_CASE("a loop that must end gives up on the backlog, which counts as empty from then on") {
    ContextHandle ctx;
    Journal events;
    Backlog backlog{{}};
    Served<NioServerSocketChannel> served{
        [&ctx](Channel& child) { child.pipeline().addLast<Anchor>(ctx); }};
    served.onLoop([&] {
        backlog.onQueued(*served.child, 0);
        backlog.whenEmpty(*ctx, [&] { events.add(backlog.isEmpty() ? "empty" : "busy"); });
    });
    resultOf(served.loop.shutdownGracefully(0s, 0s));
    CHECK(events.take() == Lines{"empty"});
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
