#include "served.hpp"

namespace eddy::testing {
namespace {

struct EdgesFixture : ProbeFixture {
    /// Lets work go to the executor and back several times.
    void settleBoth() {
        for (int round = 0; round < 5; ++round) {
            settle(served.loop);
            settle(blocking.next());
        }
    }

    ContextHandle ctx;
    LogCapture log;
    DefaultEventExecutorGroup blocking{1};
    Served<NioServerSocketChannel> served{[](Channel&) {}};
    Channel& child = *served.child;
};

class Apologises final : public ChannelHandler {
public:
    explicit Apologises(Journal& journal) noexcept : journal_{&journal} {}

    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& /*cause*/) override {
        journal_->add("sorry");
        ctx.writeAndFlush(std::string{"which no handler encodes"});
    }

private:
    Journal* journal_;
};

TEST_CASE_FIXTURE(EdgesFixture,
                  "an offloaded exceptionCaught that writes does not set off another") {
    child.pipeline().addLast<Apologises>(blocking, events);
    SUBCASE("when the write is of the wrong type") {}
    SUBCASE("when the output has ended") {
        child.shutdownOutput();
    }
    child.writeAndFlush(7);
    settleBoth();
    CHECK(events.take() == Lines{"sorry"});
}

TEST_CASE_FIXTURE(EdgesFixture, "input waits for an initializer that runs on an executor") {
    Hold hold{blocking.next()};
    served.onLoop([&] {
        child.pipeline().addLast<ChannelInitializer>(
            blocking, [this](Channel& own) { own.pipeline().addLast(probe("P", "channelRead")); });
    });
    served.arrive("first");
    hold.release();
    settleBoth();
    CHECK(events.take() == Lines{"P channelRead \"first\""});
}

TEST_CASE_FIXTURE(EdgesFixture,
                  "an owed reply is not done until it is through an offloaded encoder") {
    served.onLoop([&] { child.pipeline().addLast<StringEncoder>(blocking).addLast<Anchor>(ctx); });
    OwedReply reply = runOn(served.loop, [&] { return OwedReply{*ctx}; });
    closeAfterFlush(child);
    settleBoth();
    Hold hold{blocking.next()};
    reply->write(std::string{"late"});
    reply.release();
    settle(served.loop);
    hold.release();
    CHECK(served.peer.receiveAll() == "late");
}

TEST_CASE_FIXTURE(EdgesFixture, "a handler that needs the loop refuses an executor") {
    child.pipeline().addLast<ChunkedWriteHandler>(blocking);
    log.await("ChunkedWriteHandler#0 works only on the channel's loop");
}

}  // namespace
}  // namespace eddy::testing
