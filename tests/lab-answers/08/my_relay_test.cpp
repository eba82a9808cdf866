#include "basic_handlers.hpp"
#include "probe.hpp"
#include "relay.hpp"

namespace eddy::testing {
namespace {

/// Two channels that relay to each other. The test plays both peers, with the functions of
/// `embedded_channel.hpp`, and `sentBy(back)` is what that peer has been sent since the last look.
struct MyRelayFixture {
    using Ending = EmbeddedChannel::Ending;

    MyRelayFixture() {
        for (const auto& [own, other] : {std::pair{&front, &back}, std::pair{&back, &front}}) {
            own->channel().setOption(option::kAllowHalfClosure, true);
            own->pipeline().addLast<ch08::Relay>(other->channel().shared_from_this());
            own->pipeline().addLast<ch05::CloseOnError>();
        }
    }

    ~MyRelayFixture() {
        front.channel().abort();
        back.channel().abort();
        catchUp();
    }

    /// Each channel has a loop of its own here. This runs what either has queued for the other.
    void catchUp() {
        for (int round = 0; round < 3; ++round) {
            front.runPendingTasks();
            back.runPendingTasks();
        }
    }

    LogCapture log;
    EmbeddedChannel front;
    EmbeddedChannel back;
};

// lab: begin tests
TEST_CASE_FIXTURE(MyRelayFixture, "a full channel pauses the other, and only for so long") {
    front.peerSends(bytesOf("a"));
    CHECK(sentBy(back) == "a");
    back.setWritable(false);
    CHECK_FALSE(front.isReading());
    CHECK(back.isReading());
    back.setWritable(true);
    CHECK(front.isReading());
    front.channel().setAutoRead(false);
    back.setWritable(false);
    back.setWritable(true);
    CHECK_FALSE(front.isReading());
}

TEST_CASE_FIXTURE(MyRelayFixture, "an end follows the last byte, and the other direction goes on") {
    back.setPeerReading(false);
    front.peerSends(bytesOf("last"));
    front.peerEndsStream();
    back.setPeerReading(true);
    catchUp();
    CHECK(sentBy(back) == "last");
    CHECK(back.ending() == Ending::EndOfStream);
    back.peerSends(bytesOf("reply"));
    CHECK(sentBy(front) == "reply");
}

TEST_CASE_FIXTURE(MyRelayFixture, "both close when both directions have ended, and lose nothing") {
    front.peerEndsStream();
    front.setPeerReading(false);
    back.peerSends(bytesOf("reply"));
    back.peerEndsStream();
    catchUp();
    front.setPeerReading(true);
    catchUp();
    CHECK(sentBy(front) == "reply");
    CHECK_FALSE(front.channel().isOpen());
    CHECK_FALSE(back.channel().isOpen());
}

TEST_CASE_FIXTURE(MyRelayFixture, "input that was cut off is a reset") {
    front.channel().abort();
    catchUp();
    CHECK(back.ending() == Ending::Reset);
}

TEST_CASE_FIXTURE(MyRelayFixture, "later handlers hear of the end of the input") {
    Journal events;
    front.pipeline().addLast<Probe>(events, "P", "userEventTriggered");
    front.peerEndsStream();
    CHECK(events.count("ChannelInputShutdownEvent") == 1);
    front.pipeline().remove("Probe#0");
}
// lab: end tests

}  // namespace
}  // namespace eddy::testing
