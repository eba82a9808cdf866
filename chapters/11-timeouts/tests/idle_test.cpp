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
    CHECK_MESSAGE(channel.after(1ns) == Lines{"reader first"},
                  "a timer that fires early must be set again for the remainder only");
}

TEST_CASE("each kind of idleness watches its own direction") {
    IdleChannel channel{{.reader = 10s, .writer = 11s, .all = 12s}};
    channel.after(5s);
    channel.writeOutbound(1);
    CHECK(channel.after(12s) == Lines{"reader first", "writer first", "all first"});
}

TEST_SUITE_END();

TEST_CASE("a write counts when it completes, and not when it is made") {
    IdleChannel channel{{.writer = 10s}};
    channel.setWritable(false);
    channel.after(5s);
    channel.writeOutbound(1);
    CHECK(channel.after(5s) == Lines{"writer first"});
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

struct WriteTimeoutFixture : ProbeFixture {
    WriteTimeoutFixture() { channel.setWritable(false); }

    EmbeddedChannel channel{std::make_shared<WriteTimeoutHandler>(10s),
                            lastProbe("P", "exceptionCaught")};
};

TEST_SUITE_BEGIN("write-timeout");

TEST_CASE_FIXTURE(WriteTimeoutFixture,
                  "writes that do not complete give one time-out, and a close") {
    channel.channel().writeAndFlush(1, watched("first", channel.channel()));
    channel.channel().writeAndFlush(2, channel.channel().newPromise());
    channel.advanceTimeBy(10s - 1ns);
    CHECK(events.take().empty());
    channel.advanceTimeBy(1ns);
    CHECK(events.take() ==
          Lines{"P exceptionCaught WriteTimeoutException", "first ClosedChannelException"});
}

TEST_CASE_FIXTURE(WriteTimeoutFixture, "a write with no promise is watched too") {
    channel.writeOutbound(1);
    channel.advanceTimeBy(10s);
    CHECK(events.count("WriteTimeoutException") == 1);
}

TEST_CASE_FIXTURE(WriteTimeoutFixture, "a write that completes in time is forgotten") {
    channel.writeOutbound(1);
    channel.advanceTimeBy(9s);
    channel.setWritable(true);
    channel.advanceTimeBy(1h);
    CHECK(events.take().empty());
    CHECK(channel.readOutbound<int>() == 1);
}

TEST_CASE_FIXTURE(WriteTimeoutFixture, "a handler that has been removed times nothing out") {
    channel.writeOutbound(1);
    channel.pipeline().remove("WriteTimeoutHandler#0");
    channel.advanceTimeBy(1h);
    CHECK(channel.channel().isOpen());
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
