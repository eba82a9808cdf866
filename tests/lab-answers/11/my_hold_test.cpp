#include "probe.hpp"

namespace eddy::testing {
namespace {

/// "P", behind the handler, notes what reaches it in `events`, and then runs `afterRead`.
/// `embedded.writeInbound(1, 2)` is one pass of two requests, whether or not the channel reads.
struct MyHoldFixture : ProbeFixture {
    MyHoldFixture() {
        const auto behind = probe(
            "P",
            "channelRead channelReadComplete userEventTriggered exceptionCaught channelInactive",
            [this](auto&, auto&&) { afterRead(); });
        behind->swallowErrors();
        embedded.pipeline()
            .addLast("hold", std::make_shared<HoldWhileUnwritable>())
            .addLast(behind);
    }

    std::function<void()> afterRead = [] {};
    EmbeddedChannel embedded;
};

// lab: begin tests
TEST_CASE_FIXTURE(MyHoldFixture,
                  "any pause holds requests, and each is let go only if there is none") {
    ReadPause pause;
    afterRead = [&] { pause = embedded.channel().pauseReading(); };
    embedded.writeInbound(1, 2, 3);
    for (int i = 0; i < 3; ++i) {
        CHECK(events.take() == Lines{"P channelRead int", "P channelReadComplete"});
        pause.release();
        embedded.runPendingTasks();
    }
}

TEST_CASE_FIXTURE(MyHoldFixture,
                  "what stands for a request keeps its place, and nothing else waits") {
    embedded.setWritable(false);
    embedded.writeInbound(1);
    embedded.pipeline().fireExceptionCaught(std::make_exception_ptr(TooLongFrameException{1}));
    embedded.pipeline().fireUserEventTriggered(DrainEvent{});
    embedded.pipeline().fireUserEventTriggered(IdleStateEvent{});
    embedded.pipeline().fireExceptionCaught(std::make_exception_ptr(Boom{}));
    CHECK(events.take() == Lines{"P userEventTriggered IdleStateEvent", "P exceptionCaught Boom"});
    embedded.setWritable(true);
    CHECK(events.take() == Lines{"P channelRead int", "P exceptionCaught TooLongFrameException",
                                 "P channelReadComplete", "P userEventTriggered DrainEvent"});
}

TEST_CASE_FIXTURE(MyHoldFixture, "a request that comes as a pause ends does not overtake") {
    ReadPause pause = embedded.channel().pauseReading();
    embedded.writeInbound(1);
    pause.release();
    embedded.writeInbound('b');
    CHECK(events.take().front() == "P channelRead int");
}

TEST_CASE_FIXTURE(MyHoldFixture, "a close lets go of everything first") {
    embedded.setWritable(false);
    embedded.writeInbound(1);
    embedded.finish();
    CHECK(events.take() ==
          Lines{"P channelRead int", "P channelReadComplete", "P channelInactive"});
}

TEST_CASE_FIXTURE(MyHoldFixture, "a removal lets go of everything, and a new one looks at once") {
    embedded.setWritable(false);
    embedded.writeInbound(1);
    embedded.pipeline().remove("hold");
    CHECK(events.count("channelRead int") == 1);
    embedded.runPendingTasks();
    embedded.pipeline().addFirst<HoldWhileUnwritable>();
    CHECK_FALSE(embedded.isReading());
}
// lab: end tests

}  // namespace
}  // namespace eddy::testing
