#include "loop_fixture.hpp"
#include "task_loop.hpp"
#include "testing/intrusion.hpp"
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

/// An executor that never sleeps by itself, and counts how often it is woken.
struct Insomniac final : SingleThreadEventExecutor, PagedBehind<EventExecutor> {
    explicit Insomniac(std::shared_ptr<const Clock> clock)
        : SingleThreadEventExecutor{{.clock = std::move(clock)}} {}

    void run() override {
        do {
            runAllTasks(std::nullopt);
            std::this_thread::yield();
        } while (!closeAllAndConfirmShutdown());
    }
    void wakeUp() noexcept override { ++rings; }

    /// On its own thread: goes through one sleep, in which `meanwhile` runs. Returns the timeout.
    Duration nap(const std::function<void()>& meanwhile = [] {}) {
        return sleepUntilNeeded([&](Duration timeout) {
            meanwhile();
            return timeout;
        });
    }

    std::atomic<int> rings{0};
};

struct NapFixture {
    std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
    Owned<Insomniac> executor{clock};
};

TEST_SUITE_BEGIN("sleep");

TEST_CASE_FIXTURE(SleepFixture, "a task from another thread wakes a sleeping loop") {
    const LoopWatch watch{*loop};
    REQUIRE(watch.awaitSleep() == -1);
    loop->execute([this] { ran = true; });
    watch.awaitSleep();
    CHECK_MESSAGE(ran.load(), "the loop is asleep with a task in its queue");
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

TEST_CASE_FIXTURE(NapFixture, "two tasks that come during one sleep wake the loop once") {
    const auto submitTwice = [this] {
        executor->execute([] {});
        executor->execute([] {});
    };
    runOn(*executor, [&] { executor->nap([&] { std::thread{submitTwice}.join(); }); });
    CHECK(executor->rings.load() == 1);
}

TEST_CASE_FIXTURE(NapFixture, "a deadline that has passed gives a sleep of zero, and not less") {
    const Duration timeout = runOn(*executor, [this] {
        executor->schedule([] {}, 1s);
        clock->advance(3s);
        return executor->nap();
    });
    CHECK(timeout == 0s);
}

TEST_CASE_FIXTURE(NapFixture, "a loop that is shutting down sleeps until its quiet period ends") {
    executor->shutdownGracefully(600s, 900s);
    settle(*executor);
    CHECK(runOn(*executor, [this] { return executor->nap(); }) == 600s);
}

TEST_CASE_FIXTURE(NapFixture, "a loop that is awake is not rung, and does not sleep on a task") {
    const Duration timeout = runOn(*executor, [this] {
        executor->nap();
        std::thread{[this] { executor->execute([] {}); }}.join();
        return executor->nap();
    });
    CHECK(executor->rings.load() == 0);
    CHECK(timeout == 0s);
}

#ifndef EDDY_THREAD_SANITIZER
TEST_CASE_FIXTURE(NapFixture, "a task that comes as the loop lies down is not left waiting") {
    Hold hold{*executor};
    const Future<Duration> timeout = executor->submit([this] {
        const Intrusion submitter{*executor, *executor, [this] { executor->execute([] {}); }};
        return executor->nap();
    });
    hold.release();
    CHECK_MESSAGE((resultOf(timeout) == 0s || executor->rings > 0),
                  "the loop sleeps for ever with a task in its queue, and nobody has rung");
}

TEST_CASE_FIXTURE(NapFixture, "two tasks that come at the same moment wake the loop once") {
    const auto submitTogether = [this] {
        const Intrusion rival{*executor, *executor, [this] { executor->execute([] {}); }};
        executor->execute([] {});
    };
    runOn(*executor, [&] { executor->nap([&] { std::thread{submitTogether}.join(); }); });
    CHECK(executor->rings.load() == 1);
}
#endif

TEST_SUITE_END();

TEST_CASE_FIXTURE(SleepFixture, "a task that comes just before the loop sleeps is not lost") {
    const LoopWatch watch{*loop};
    watch.awaitSleep();
    runOn(*loop, [this] { intrude = true; });
    watch.awaitSleep();
    CHECK_MESSAGE(ran.load(),
                  "a lost wake-up: look at the queue after announcing the sleep, not before");
}

}  // namespace
}  // namespace eddy::testing
