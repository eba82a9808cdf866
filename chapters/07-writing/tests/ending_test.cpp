// A reply is whole, or both sides can tell that it is not.

#include "served.hpp"

namespace eddy::testing {
namespace {

/// Writes `size` bytes as room appears, and tells nobody that it is not done.
class WritesAsRoomAppears final : public ChannelHandler {
public:
    explicit WritesAsRoomAppears(std::size_t size) noexcept : left_{size} {}

    void handlerAdded(ChannelHandlerContext& ctx) override { channelWritabilityChanged(ctx); }

    void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
        while (left_ > 0 && ctx.channel().isWritable()) {
            left_ -= 16384;
            ctx.writeAndFlush(bytesOf(std::string(16384, 'x')));
        }
    }

private:
    std::size_t left_;
};

struct EndingFixture : ProbeFixture {
    OwedReply owe() {
        return runOn(served.loop, [this] { return OwedReply{*ctx}; });
    }

    std::string large = pattern(8 * kMiB);
    ContextHandle ctx;
    Served<NioServerSocketChannel> served{
        [this](Channel& accepted) { accepted.pipeline().addLast<Anchor>(ctx); }, 16384};
    Channel& child = *served.child;
};

TEST_CASE_FIXTURE(EndingFixture, "a close that cuts a reply resets the peer") {
    OwedReply owed;
    SUBCASE("part of it is unsent") {
        child.writeAndFlush(bytesOf(large), child.newPromise());
    }
    SUBCASE("it was never flushed") {
        child.write(bytesOf("small"), child.newPromise());
    }
    SUBCASE("it is still owed") {
        owed = owe();
    }
    child.close();
    CHECK(endingSeenBy(served.peer) == "a reset");
}

TEST_CASE_FIXTURE(EndingFixture, "a close from the last write's listener is a clean end") {
    served.onLoop([&] {
        child.write(bytesOf(large), child.newPromise()).addListener([](const ChannelFuture& sent) {
            sent.channel()->close();
        });
        child.flush();
    });
    CHECK((served.peer.receiveAll() == large));
}

TEST_CASE_FIXTURE(EndingFixture, "abort resets the peer, and asks no handler") {
    child.pipeline().addLast(probe("P", "close channelInactive"));
    CHECK(outcomeOf(child.abort()) == "success");
    CHECK(endingSeenBy(served.peer) == "a reset");
    settle(served.loop);
    CHECK(events.take() == Lines{"P channelInactive"});
}

TEST_CASE_FIXTURE(EndingFixture,
                  "closeAfterFlush delivers the whole reply, though input is unread") {
    child.setAutoRead(false);
    served.arrive("a request that nobody will read");
    child.writeAndFlush(bytesOf(large));
    closeAfterFlush(child);
    CHECK((served.peer.receiveAll() == large));
}

TEST_CASE_FIXTURE(EndingFixture, "closeAfterFlush sends no part of a later write") {
    served.onLoop([&] {
        child.writeAndFlush(bytesOf(large));
        closeAfterFlush(child);
        child.writeAndFlush(bytesOf(large), watched("later", child));
        closeAfterFlush(child);
    });
    CHECK((served.peer.receiveAll() == large));
    events.await("later ClosedChannelException");
}

TEST_CASE_FIXTURE(EndingFixture, "each ending that waits, waits for a reply that is owed") {
    OwedReply reply = owe();
    SUBCASE("closeAfterFlush") {
        closeAfterFlush(child);
    }
    SUBCASE("shutdownOutput") {
        child.shutdownOutput();
    }
    SUBCASE("CloseAfterLastReply") {
        served.onLoop([&] {
            child.pipeline()
                .addLast(probe("P", "userEventTriggered"))
                .addLast<CloseAfterLastReply>();
        });
        served.peer.shutdownOutput();
        events.await("ChannelInputShutdownReadComplete");
    }
    settle(served.loop);
    reply->write(bytesOf(large));  // from another thread, and with no flush
    reply.release();
    CHECK((served.peer.receiveAll() == large));
}

TEST_CASE_FIXTURE(EndingFixture,
                  "an ending that waits for a reply still completes if the channel is closed") {
    const OwedReply reply = owe();
    const ChannelFuture closed = closeAfterFlush(child);
    const ChannelFuture shutDown = child.shutdownOutput();
    child.close();
    CHECK(outcomeOf(closed) == "success");
    CHECK(outcomeOf(shutDown) == "ClosedChannelException");
}

TEST_CASE_FIXTURE(EndingFixture,
                  "CloseAfterLastReply waits for a handler that writes as room appears") {
    served.onLoop([&] {
        child.pipeline()
            .addLast<WritesAsRoomAppears>(16 * kMiB)
            .addLast(probe("P", "userEventTriggered"))
            .addLast<CloseAfterLastReply>();
    });
    served.peer.shutdownOutput();
    events.await("ChannelInputShutdownEvent");
    CHECK(served.peer.receiveAll().size() == 16 * kMiB);
}

TEST_CASE_FIXTURE(EndingFixture, "a reset is not taken for the end of the input") {
    served.onLoop([&] {
        child.setOption(option::kAllowHalfClosure, true);
        child.pipeline().addLast(
            lastProbe("P", "userEventTriggered exceptionCaught channelInactive"));
    });
    served.peer.reset();
    events.await("channelInactive");
    CHECK(events.take() == Lines{"P exceptionCaught system_error", "P channelInactive"});
}

TEST_CASE_FIXTURE(EndingFixture,
                  "what the peer said before its reset arrives, though a write fails first") {
    const auto ignore = [](auto&, auto&&) {};
    served.onLoop([&] {
        child.setOption(option::kAllowHalfClosure, true);
        child.pipeline().addLast(
            probe("P", "channelRead userEventTriggered channelInactive", ignore));
        served.peer.send("too large");
        served.peer.reset();
        REQUIRE(waitFor(descriptorOf(child), 0));  // poll always reports a reset
        child.writeAndFlush(bytesOf("more of the upload"), watched("write", child));
    });
    CHECK(events.take() ==
          Lines{"P channelRead \"too large\"", "write system_error", "P channelInactive"});
}

}  // namespace
}  // namespace eddy::testing
