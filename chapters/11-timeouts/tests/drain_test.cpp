#include <eddy/detail/write_watching.hpp>

#include "served.hpp"

namespace eddy::testing {
namespace {

struct DrainFixture : ProbeFixture {
    std::string reply = pattern(8 * kMiB);
    ChannelGroup group;
    DefaultEventExecutorGroup blocking{1};
    Served<NioServerSocketChannel> served{[this](Channel& child) { group.add(child); }, 16384};
    Channel& child = *served.child;
};

TEST_SUITE_BEGIN("linger");

TEST_CASE_FIXTURE(DrainFixture,
                  "a graceful close delivers the whole reply, though input is unread") {
    served.onLoop([&] {
        child.pipeline().addLast(probe("P", "channelRead"));
        child.setAutoRead(false);
        child.write(bytesOf(reply));
    });
    served.arrive("a request that nobody will read");
    const ChannelFuture closed = closeGracefully(child, 1h);
    CHECK((served.peer.receiveAll() == reply));
    settle(served.loop);
    CHECK_MESSAGE(stateOf(closed) == "pending", "the close must wait for the peer's end of stream");
    served.peer.close();
    CHECK(outcomeOf(closed) == "success");
    CHECK(events.take().empty());
}

TEST_CASE_FIXTURE(DrainFixture, "a peer that has ended its stream still gets the whole reply") {
    served.onLoop([&] { child.write(bytesOf(reply)); });
    const ChannelFuture closed = closeGracefully(child, 1h);
    settle(served.loop);
    served.peer.shutdownOutput();
    CHECK((served.peer.receiveAll() == reply));
    CHECK(outcomeOf(closed) == "success");
}

TEST_CASE_FIXTURE(DrainFixture, "a drain waits for a reply that an executor is still working on") {
    const auto answer = [](auto& ctx, Message&& request) { ctx.writeAndFlush(std::move(request)); };
    child.pipeline().addLast(blocking, probe("X", "", answer));
    Hold hold{blocking.next()};
    served.arrive("work");
    const Future<CloseResult> drained = group.drain(1h);
    settle(served.loop);
    hold.release();
    CHECK(served.peer.receiveAll() == "work");
    served.peer.close();
    CHECK(resultOf(drained).closedInTime == 1);
}

TEST_CASE_FIXTURE(DrainFixture,
                  "a drain stops accepting, and cuts a stalled peer off at its deadline") {
    group.add(served.server.listener());
    child.writeAndFlush(bytesOf(reply), child.newPromise());
    const CloseResult result = resultOf(group.drain(20ms));
    CHECK(result.cutOff == 1);
    CHECK(result.closedInTime == 0);
    CHECK_FALSE(served.server.listener().isOpen());
    CHECK_FALSE(child.isOpen());
}

TEST_CASE_FIXTURE(DrainFixture, "a close joins a drain, but either way of cutting it short works") {
    const Future<CloseResult> drained = group.drain(1h);
    const ChannelFuture closed = child.close();
    CHECK(served.peer.receiveAll().empty());
    settle(served.loop);
    CHECK(stateOf(closed) == "pending");
    SUBCASE("a shorter deadline") {
        CHECK(resultOf(group.drain(0s)).cutOff == 1);
    }
    SUBCASE("closing the group") {
        resultOf(group.close());
    }
    CHECK(outcomeOf(closed) == "success");
    CHECK(outcomeOf(drained) == "success");
}

TEST_SUITE_END();

TEST_CASE_FIXTURE(DrainFixture,
                  "a kernel queue that is still full counts as output that may move") {
    const auto hasOutput = [&] {
        return runOn(served.loop, [&] { return sinceOutputMoved(child).has_value(); });
    };
    CHECK_FALSE(hasOutput());
    child.writeAndFlush(bytesOf(reply), child.newPromise());
    CHECK(hasOutput());
}

}  // namespace
}  // namespace eddy::testing
