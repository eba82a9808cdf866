#include "hand_executor.hpp"
#include "loop_fixture.hpp"
#include "testing/test.hpp"

namespace eddy::testing {
namespace {

// `HandFixture`, in tests/hand_executor.hpp, has an executor that you drive and a clock that you
// move:
//
//     executor->schedule(note("tick"), 1s);
//     CHECK(after(2s) == Lines{"tick"});
//
// `stateOf(future)` is "pending", "success" or the class of its exception.

// lab: begin tests
TEST_CASE_FIXTURE(HandFixture, "timers run on the dot, in order of arrival") {
    clock->advance(1h);
    executor->schedule(note("never"), std::chrono::hours::max());
    executor->schedule(note("first"), 1s);
    executor->schedule(note("second"), 1s);
    CHECK(after(1s) == Lines{"first", "second"});
}

TEST_CASE_FIXTURE(HandFixture, "a cancel works until the last moment, and frees the task") {
    const auto held = std::make_shared<int>();
    executor->schedule([held] {}, 1h).cancel();
    CHECK(held.use_count() == 1);

    const Future<void> due = executor->schedule(note("ran"), 1s);
    executor->execute([due] { due.cancel(); });
    CHECK(after(1s).empty());

    std::optional<Future<void>> running;
    running = executor->schedule([&running] { running->cancel(); }, 1s);
    after(1s);
    CHECK(stateOf(*running) == "success");
}

TEST_CASE_FIXTURE(HandFixture, "each kind of repeat counts from its own moment") {
    executor->scheduleAtFixedRate(note("rate"), 10ms, 10ms);
    executor->scheduleWithFixedDelay(
        [this] {
            events.add("delay");
            clock->advance(2ms);
        },
        10ms, 10ms);
    CHECK(after(13ms) == Lines{"rate", "delay"});
    CHECK(after(5ms) == Lines{"rate"});
    CHECK(after(4ms).empty());
    CHECK(after(1ms) == Lines{"delay"});
}

TEST_CASE_FIXTURE(HandFixture, "a throw ends a repeat") {
    const LogCapture log;
    const Future<void> timer = executor->scheduleAtFixedRate([] { throw Boom{}; }, 1s, 1s);
    after(1s);
    CHECK(stateOf(timer) == "Boom");
}
// lab: end tests

}  // namespace
}  // namespace eddy::testing
