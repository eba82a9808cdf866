#include "served.hpp"
#include "streams.hpp"

namespace eddy::testing {
namespace {

/// Answers each line with 50,000 bytes, behind a line decoder and the handler under test.
struct HoldFixture : ProbeFixture {
    EmbeddedChannel embedded{
        std::make_shared<LineBasedFrameDecoder>(10), std::make_shared<HoldWhileUnwritable>(),
        swallowing(
            probe("P", "channelRead userEventTriggered exceptionCaught", [](auto& ctx, auto&&) {
                ctx.writeAndFlush(bytesOf(pattern(50'000)), ctx.newPromise());
            }))};
    Channel& channel = embedded.channel();

    static std::shared_ptr<Probe> swallowing(std::shared_ptr<Probe> probe) {
        probe->swallowErrors();
        return probe;
    }
};

TEST_CASE_FIXTURE(HoldFixture,
                  "requests that have been decoded wait while the channel is unwritable") {
    embedded.setPeerReading(false);
    embedded.peerSends(bytesOf("1\n2\n3\n4\n"), bytesOf("5\n"));
    CHECK(events.take() == Lines{"P channelRead \"1\"", "P channelRead \"2\""});
    CHECK_FALSE(embedded.isReading());
    embedded.setPeerReading(true);
    CHECK(events.take() ==
          Lines{"P channelRead \"3\"", "P channelRead \"4\"", "P channelRead \"5\""});
    CHECK(embedded.isReading());
}

TEST_CASE_FIXTURE(HoldFixture,
                  "a decoder's errors and events keep their place, but an idle event does not") {
    embedded.setWritable(false);
    embedded.writeInbound(bytesOf("1\nfar too long a line\n2\n"));
    embedded.pipeline().fireUserEventTriggered(DrainEvent{});
    embedded.pipeline().fireUserEventTriggered(IdleStateEvent{});
    CHECK(events.take() == Lines{"P userEventTriggered IdleStateEvent"});
    embedded.setWritable(true);
    CHECK(events.take() == Lines{"P channelRead \"1\"", "P exceptionCaught TooLongFrameException",
                                 "P channelRead \"2\"", "P userEventTriggered DrainEvent"});
}

TEST_CASE_FIXTURE(HoldFixture, "what it holds is not lost") {
    embedded.setWritable(false);
    embedded.writeInbound(bytesOf("1\n2\n"));
    SUBCASE("when it is removed") {
        embedded.pipeline().remove("HoldWhileUnwritable#0");
        embedded.runPendingTasks();
        CHECK(embedded.isReading());
    }
    SUBCASE("when the channel closes") {
        embedded.finish();
    }
    CHECK(events.count("channelRead") == 2);
}

TEST_CASE_FIXTURE(ProbeFixture, "a handler's own pause holds back the very next request") {
    ReadPause pause;
    const auto takeOne = [&](auto& ctx, auto&&) { pause = ctx.channel().pauseReading(); };
    EmbeddedChannel embedded{std::make_shared<LineBasedFrameDecoder>(10),
                             std::make_shared<HoldWhileUnwritable>(),
                             probe("P", "channelRead channelReadComplete", takeOne)};
    embedded.peerSends(bytesOf("1\n2\n3\n"));
    CHECK(events.take() == Lines{"P channelRead \"1\"", "P channelReadComplete"});
    pause.release();
    CHECK_FALSE(embedded.isReading());
    embedded.runPendingTasks();
    CHECK(events.take() == Lines{"P channelRead \"2\"", "P channelReadComplete"});
}

TEST_CASE_FIXTURE(ProbeFixture, "an executor's backlog holds back the rest of a read") {
    DefaultEventExecutorGroup blocking{1, {}, {.events = 8}};
    Served<NioServerSocketChannel> served{[&](Channel& child) {
        child.pipeline()
            .addLast<LineBasedFrameDecoder>(10U)
            .addLast<HoldWhileUnwritable>()
            .addLast(probe("passed", "channelRead"))
            .addLast(blocking, probe("done", "channelRead", [](auto&, auto&&) {}));
    }};
    settle(blocking.next());
    Hold hold{blocking.next()};
    served.arrive(std::string(1000, '\n'));
    CHECK(events.count("passed") <= 9);
    hold.release();
    events.await("done", 1000);
}

TEST_CASE_FIXTURE(ProbeFixture, "requests for streams are taken two at a time") {
    const auto answer = [](auto& ctx, auto&&) { ctx.write(patternStream(100'000)); };
    EmbeddedChannel embedded{
        std::make_shared<ChunkedWriteHandler>(), std::make_shared<LineBasedFrameDecoder>(10),
        std::make_shared<HoldWhileUnwritable>(), probe("P", "channelRead", answer),
        std::make_shared<CloseAfterLastReply>()};
    embedded.setPeerReading(false);
    embedded.peerSends(bytesOf(std::string(20, '\n')));
    embedded.peerEndsStream();
    CHECK(events.count("channelRead") == 2);
    embedded.setPeerReading(true);
    CHECK(sentBy(embedded).size() == 20 * 100'000);
    CHECK(embedded.ending() == EmbeddedChannel::Ending::EndOfStream);
}

}  // namespace
}  // namespace eddy::testing
