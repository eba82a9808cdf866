#include "probe.hpp"

namespace eddy::testing {
namespace {

struct WriteTimeoutFixture : ProbeFixture {
    WriteTimeoutFixture() { channel.setWritable(false); }

    EmbeddedChannel channel{std::make_shared<WriteTimeoutHandler>(10s),
                            lastProbe("P", "exceptionCaught")};
};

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

}  // namespace
}  // namespace eddy::testing
