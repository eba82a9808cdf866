#include "hold_while_unwritable.hpp"
#include "probe.hpp"

namespace eddy::testing {
namespace {

struct HoldFixture : ProbeFixture {
    /// Makes the channel unwritable, and then delivers each of `requests`.
    void arriveWhileFull(const Lines& requests) {
        channel.setWritable(false);
        for (const std::string& request : requests) {
            channel.pipeline().fireChannelRead(bytesOf(request));
        }
        REQUIRE(events.take().empty());
    }

    bool isReading() { return channel.channel().unsafe().isReading(); }

    bool flushed = false;
    EmbeddedChannel channel{std::make_shared<ch12::HoldWhileUnwritable>(),
                            probe("P", "channelRead channelReadComplete userEventTriggered",
                                  [this](ChannelHandlerContext& /*ctx*/, Message&& message) {
                                      if (message.as<ByteBuf>().view() == "large") {
                                          channel.setWritable(false);
                                      } else if (message.as<ByteBuf>().view() == "flushed" &&
                                                 !std::exchange(flushed, true)) {
                                          channel.setWritable(false);
                                          channel.setWritable(true);
                                      }
                                  })};
};

TEST_SUITE_BEGIN("hold");

TEST_CASE_FIXTURE(HoldFixture, "what was held comes in order, and then a channelReadComplete") {
    arriveWhileFull({"one", "two"});
    channel.pipeline().fireUserEventTriggered(DrainEvent{});
    CHECK_FALSE(isReading());
    channel.setWritable(true);
    CHECK(events.take() == Lines{"P channelRead \"one\"", "P channelRead \"two\"",
                                 "P userEventTriggered DrainEvent", "P channelReadComplete"});
    CHECK(isReading());
}

TEST_CASE_FIXTURE(HoldFixture, "a reply that fills the channel again stops the release") {
    arriveWhileFull({"large", "next"});
    channel.setWritable(true);
    CHECK(events.take() == Lines{"P channelRead \"large\"", "P channelReadComplete"});
    CHECK_FALSE(isReading());
    channel.setWritable(true);
    CHECK(events.take() == Lines{"P channelRead \"next\"", "P channelReadComplete"});
    CHECK(isReading());
}

TEST_CASE_FIXTURE(HoldFixture, "reading stays paused if the last reply fills the channel") {
    arriveWhileFull({"large"});
    channel.setWritable(true);
    CHECK_FALSE(isReading());
}

TEST_CASE_FIXTURE(HoldFixture, "a reply that fills and empties the channel repeats no request") {
    arriveWhileFull({"flushed", "next"});
    channel.setWritable(true);  // and so `release` is called again from inside itself
    CHECK(events.count("channelRead \"flushed\"") == 1);
    CHECK(events.count("channelRead \"next\"") == 1);
    CHECK(isReading());
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
