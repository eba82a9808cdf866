#include "hand_executor.hpp"

namespace eddy::testing {
namespace {

TEST_SUITE_BEGIN("timers");

TEST_CASE_FIXTURE(HandFixture, "timers run once, never early, by deadline and then by arrival") {
    const Future<void> late = executor->schedule(note("late"), 2s);
    executor->schedule(note("first"), 1s);
    executor->schedule(note("second"), 1s);
    CHECK(after(1s - 1ns).empty());
    CHECK(after(1ns) == Lines{"first", "second"});
    CHECK(after(1s) == Lines{"late"});
    CHECK(stateOf(late) == "success");
    CHECK(after(1h).empty());
}

TEST_CASE_FIXTURE(HandFixture, "a timer of duration::max() does not overflow into the past") {
    clock->advance(1h);
    const Future<void> never = executor->schedule(note("ran"), std::chrono::hours::max());
    CHECK(after(24h).empty());
    CHECK(never.cancel());
}

TEST_CASE_FIXTURE(HandFixture, "a cancelled timer does not run, and lets go of its task at once") {
    const auto captured = std::make_shared<int>();
    const Future<void> timer = executor->schedule([this, captured] { events.add("ran"); }, 1s);
    CHECK(timer.cancel());
    CHECK(captured.use_count() == 1);
    CHECK(after(1s).empty());
    CHECK(timer.isCancelled());
}

TEST_CASE_FIXTURE(HandFixture, "a timer can still be cancelled when it is due and in the queue") {
    const Future<void> timer = executor->schedule(note("ran"), 1s);
    executor->execute([timer] { timer.cancel(); });
    CHECK(after(1s).empty());
}

TEST_CASE_FIXTURE(HandFixture, "a fixed rate counts from the last deadline") {
    const Future<void> timer = executor->scheduleAtFixedRate(note("tick"), 10ms, 10ms);
    CHECK(after(13ms) == Lines{"tick"});
    CHECK(after(6ms).empty());
    CHECK_MESSAGE(after(1ms) == Lines{"tick"}, "the second deadline is 20 ms, however late it was");
    CHECK(timer.cancel());
    CHECK(after(1s).empty());
}

TEST_CASE_FIXTURE(HandFixture, "a fixed delay counts from the end of the last run") {
    const auto slowTick = [this] {
        events.add("tick");
        clock->advance(5ms);
    };
    const Future<void> timer = executor->scheduleWithFixedDelay(slowTick, 10ms, 10ms);
    CHECK(after(13ms) == Lines{"tick"});
    CHECK(after(9ms).empty());
    CHECK(after(1ms) == Lines{"tick"});
    timer.cancel();
}

TEST_CASE_FIXTURE(HandFixture, "a repeating timer can cancel itself") {
    std::optional<Future<void>> timer;
    timer =
        executor->scheduleAtFixedRate([&] { events.add(timer->cancel() ? "ok" : "no"); }, 1s, 1s);
    CHECK(after(1s) == Lines{"ok"});
    CHECK(after(1s).empty());
}

TEST_CASE_FIXTURE(HandFixture, "a throw fails a repeating timer's future and ends it") {
    const LogCapture log;
    const auto failing = [this] {
        events.add("tick");
        throw Boom{};
    };
    const Future<void> timer = executor->scheduleAtFixedRate(failing, 1s, 1s);
    CHECK(after(1s) == Lines{"tick"});
    CHECK(stateOf(timer) == "Boom");
    CHECK_MESSAGE(log.count("Boom") == 1, "the exception is logged too");
    CHECK(after(1s).empty());
}

TEST_CASE_FIXTURE(HandFixture, "a one-shot timer that has started can no longer be cancelled") {
    std::optional<Future<void>> timer;
    timer = executor->schedule([&] { events.add(timer->cancel() ? "cancelled" : "too late"); }, 1s);
    CHECK(after(1s) == Lines{"too late"});
    CHECK(stateOf(*timer) == "success");
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
