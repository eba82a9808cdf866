#include "read_throttle.hpp"

#include "probe.hpp"

namespace eddy::testing {
namespace {

using ch06::ReadThrottle;

/// 1,000 bytes a second, with a burst of 500.
struct ThrottleFixture : ProbeFixture {
    explicit ThrottleFixture(std::int64_t rate = 1000, std::int64_t burst = 500)
        : throttle{std::make_shared<ReadThrottle>(rate, burst)} {}

    void send(std::size_t size) { embedded.peerSends(bytesOf(std::string(size, 'x'))); }

    /// Whether it is still paused just before `length` has passed, and reading just after.
    bool waitsFor(Duration length) {
        embedded.advanceTimeBy(length - 1us);
        const bool waited = !embedded.isReading();
        embedded.advanceTimeBy(1ms);
        return waited && embedded.isReading();
    }

    std::size_t got = 0;
    std::function<void()> afterRead = [] {};
    std::shared_ptr<ReadThrottle> throttle;
    EmbeddedChannel embedded{throttle, probe("P", "", [this](auto&, Message&& message) {
                                 got += message.as<ByteBuf>().readableBytes();
                                 afterRead();
                             })};
};

TEST_SUITE_BEGIN("throttle");

TEST_CASE_FIXTURE(ThrottleFixture, "the burst is read with no pause, and one byte more is a debt") {
    send(200);
    send(300);
    CHECK(embedded.isReading());
    send(1);
    CHECK(got == 501);
    CHECK(waitsFor(1ms));
}

TEST_CASE_FIXTURE(ThrottleFixture,
                  "a large read goes on whole and at once, and is paid for afterwards") {
    send(3500);
    CHECK(got == 3500);
    CHECK(waitsFor(3s));
}

TEST_CASE_FIXTURE(ThrottleFixture, "a quiet time saves up the burst, and no more") {
    send(500);
    embedded.advanceTimeBy(1h);
    send(600);
    CHECK(waitsFor(100ms));
}

TEST_CASE("a year's silence at the highest rate is no debt") {
    ThrottleFixture fast{1'000'000'000, 1'000'000'000};
    fast.send(1);
    fast.embedded.advanceTimeBy(365 * 24h);
    fast.send(1000);
    CHECK(fast.embedded.isReading());
}

TEST_CASE("parts of a byte are not lost, however often it looks") {
    ThrottleFixture slow{3, 10};
    slow.send(10);
    for (int i = 0; i < 3000; ++i) {
        slow.embedded.advanceTimeBy(1ms);
        slow.throttle->setRate(3);
    }
    slow.send(12);
    CHECK(slow.waitsFor(1s));
}

TEST_CASE_FIXTURE(ThrottleFixture, "a sender that never stops gets the rate, and the rest waits") {
    for (int i = 0; i < 2000; ++i) {
        send(7);
    }
    embedded.advanceTimeBy(10s);
    CHECK(got >= 10'500 - 7);
    CHECK(got <= 10'500 + 7);
}

TEST_CASE_FIXTURE(ThrottleFixture, "a message that comes in spite of the pause lengthens it") {
    send(1500);
    embedded.advanceTimeBy(500ms);
    embedded.writeInbound(bytesOf(std::string(1000, 'x')));
    CHECK(waitsFor(1500ms));
}

TEST_CASE_FIXTURE(ThrottleFixture, "a new rate counts from now, even in the middle of a pause") {
    send(2500);
    embedded.advanceTimeBy(1s);
    SUBCASE("a higher one") {
        throttle->setRate(10'000);
        CHECK(waitsFor(100ms));
    }
    SUBCASE("a lower one") {
        throttle->setRate(100);
        CHECK(waitsFor(10s));
    }
}

TEST_CASE_FIXTURE(ThrottleFixture, "it overrules nobody else who has stopped reading") {
    send(600);
    ReadPause pause;
    SUBCASE("by a pause") {
        pause = embedded.channel().pauseReading();
    }
    SUBCASE("by autoRead") {
        embedded.channel().setAutoRead(false);
    }
    embedded.advanceTimeBy(1s);
    CHECK_FALSE(embedded.isReading());
}

TEST_CASE_FIXTURE(ThrottleFixture, "nobody's request ends its pause") {
    send(600);
    embedded.channel().setAutoRead(false);
    embedded.channel().setAutoRead(true);
    CHECK(waitsFor(100ms));
}

TEST_CASE_FIXTURE(ThrottleFixture, "once it has been removed, it holds nothing back") {
    SUBCASE("in a pause") {
        send(10'000);
        embedded.pipeline().remove(*throttle);
    }
    SUBCASE("by the handler that it passes a message to") {
        afterRead = [this] { embedded.pipeline().remove(*throttle); };
        send(10'000);
    }
    CHECK(embedded.isReading());
    throttle.reset();
    embedded.runPendingTasks();
    embedded.advanceTimeBy(1h);
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
