#include "probe.hpp"

namespace eddy::testing {
namespace {

struct EmbeddedFixture : ProbeFixture {
    EmbeddedChannel embedded{
        probe("P", "channelRead channelWritabilityChanged userEventTriggered")};
    Channel& channel = embedded.channel();
};

TEST_CASE_FIXTURE(EmbeddedFixture, "writes to a peer that does not read follow the water marks") {
    channel.setOption(option::kWriteBufferWaterMark, {.low = 150, .high = 250});
    embedded.setPeerReading(false);
    embedded.writeOutbound(bytesOf("1234"), bytesOf("5678"));
    CHECK(channel.pendingWriteBytes() == 200);
    CHECK(events.take().empty());
    embedded.writeOutbound(bytesOf("9"));
    CHECK(events.take() == Lines{"P channelWritabilityChanged writable=false"});
    CHECK(sentBy(embedded).empty());
    embedded.setPeerReading(true);
    CHECK(events.take() == Lines{"P channelWritabilityChanged writable=true"});
    CHECK(sentBy(embedded) == "123456789");
}

TEST_CASE_FIXTURE(EmbeddedFixture, "what the peer sends waits for the last pause to end") {
    ReadPause first = channel.pauseReading();
    ReadPause second = channel.pauseReading();
    embedded.peerSends(bytesOf("a"), bytesOf("b"));
    first.release();
    embedded.runPendingTasks();
    CHECK_FALSE(embedded.isReading());
    CHECK(events.take().empty());
    second.release();
    embedded.runPendingTasks();
    CHECK(events.take() == Lines{"P channelRead \"a\"", "P channelRead \"b\""});
}

TEST_CASE_FIXTURE(EmbeddedFixture,
                  "with autoRead off, each read brings one of the peer's messages") {
    channel.setAutoRead(false);
    embedded.peerSends(bytesOf("a"), bytesOf("b"));
    CHECK(events.take().empty());
    channel.read();
    embedded.runPendingTasks();
    CHECK(events.take() == Lines{"P channelRead \"a\""});
}

TEST_CASE_FIXTURE(EmbeddedFixture,
                  "the peer's end of stream closes it, unless half-closure is on") {
    bool allowed = false;
    SUBCASE("off") {}
    SUBCASE("on") {
        allowed = true;
    }
    channel.setOption(option::kAllowHalfClosure, allowed);
    embedded.peerEndsStream();
    CHECK(channel.isOpen() == allowed);
    CHECK(events.count("ChannelInputShutdownEvent") == (allowed ? 1 : 0));
}

TEST_CASE_FIXTURE(EmbeddedFixture,
                  "shutdownOutput ends the stream, fails later writes, and reads on") {
    CHECK(embedded.ending() == EmbeddedChannel::Ending::None);
    CHECK(stateOf(channel.shutdownOutput()) == "success");
    CHECK(embedded.ending() == EmbeddedChannel::Ending::EndOfStream);
    CHECK(stateOf(channel.write(bytesOf("late"), channel.newPromise())) ==
          "ClosedChannelException");
    embedded.peerSends(bytesOf("more"));
    CHECK(events.take() ==
          Lines{"P userEventTriggered ChannelOutputShutdownEvent", "P channelRead \"more\""});
}

TEST_CASE_FIXTURE(EmbeddedFixture, "it remembers any option, and still checks the value") {
    CHECK(contains(errorFrom([&] { channel.option(option::kSoSndBuf); }), "until one is set"));
    channel.setOption(option::kSoSndBuf, 4096);
    CHECK(channel.option(option::kSoSndBuf) == 4096);
    CHECK_THROWS_AS(channel.setOption(option::kSoSndBuf, -1), std::invalid_argument);
}

}  // namespace
}  // namespace eddy::testing
