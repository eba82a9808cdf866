#include "loop_fixture.hpp"
#include "task_loop.hpp"
#include "testing/trace_hook.hpp"

namespace eddy::testing {
namespace {

struct SleepFixture {
    /// Runs on the loop at the last moment before it announces a sleep.
    void beforeTheAnnouncement() {
        if (intrude.exchange(false)) {
            std::thread{[this] { loop->execute([this] { ran = true; }); }}.join();
        }
    }

    std::atomic<bool> intrude{false};
    std::atomic<bool> ran{false};
    TraceHook hook{"aboutToSleep", [this] { beforeTheAnnouncement(); }};
    std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
    Owned<ch02::TaskLoop> loop{50, ExecutorOptions{.clock = clock}};
};

TEST_SUITE_BEGIN("sleep");

TEST_CASE_FIXTURE(SleepFixture, "a task from another thread wakes a sleeping loop") {
    const LoopWatch watch{*loop};
    REQUIRE(watch.awaitSleep() == -1);
    loop->execute([this] { ran = true; });
    watch.awaitSleep();
    CHECK_MESSAGE(ran, "the loop is asleep with a task in its queue");
}

TEST_CASE_FIXTURE(SleepFixture, "a task that comes just before the loop sleeps is not lost") {
    const LoopWatch watch{*loop};
    watch.awaitSleep();
    runOn(*loop, [this] { intrude = true; });
    watch.awaitSleep();
    CHECK_MESSAGE(ran, "a lost wake-up: look at the queue after announcing the sleep, not before");
}

TEST_CASE_FIXTURE(SleepFixture, "the loop sleeps until its first timer, or for ever") {
    const LoopWatch watch{*loop};
    CHECK(watch.awaitSleep().value_or(0) == -1);
    clock->advance(1h);
    runOn(*loop, [this] { loop->schedule([] {}, 600s); });
    CHECK_MESSAGE(watch.awaitSleep().value_or(0) == 600'000, "a deadline is not a timeout");
}

TEST_CASE_FIXTURE(SleepFixture,
                  "a timer from another thread wakes the loop only if it is earlier") {
    const LoopWatch watch{*loop};
    runOn(*loop, [this] { loop->schedule([] {}, 600s); });
    watch.awaitSleep();
    const std::uint64_t passes = loop->passCount();

    loop->schedule([] {}, 900s);
    watch.awaitSleep();
    CHECK(loop->passCount() == passes);

    loop->schedule([] {}, 300s);
    CHECK(watch.awaitSleep().value_or(0) == 300'000);
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
