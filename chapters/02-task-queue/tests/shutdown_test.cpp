#include "echo_server.hpp"
#include "loop_fixture.hpp"
#include "task_loop.hpp"

namespace eddy::testing {
namespace {

struct ShutdownFixture {
    using State = ch02::TaskLoop::State;

    /// Moves the clock. Asking for a shutdown again makes the loop look at it, with no task.
    void advance(Duration step) const {
        clock->advance(step);
        loop->shutdownGracefully(24h, 24h);
    }

    std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
    Owned<ch02::TaskLoop> loop{100, ExecutorOptions{.name = "loop", .clock = clock}};
};

TEST_CASE_FIXTURE(ShutdownFixture, "each task starts the quiet period again") {
    const LoopWatch watch{*loop};
    const Future<void> ended = loop->shutdownGracefully(100s, 1h);
    watch.awaitSleep();
    advance(60s);
    runOn(*loop, [] {});
    watch.awaitSleep();
    advance(60s);
    CHECK(watch.awaitSleep().value_or(0) == 40'000);
    CHECK(loop->state() == State::ShuttingDown);

    advance(40s);
    CHECK(outcomeOf(ended) == "success");
    CHECK(loop->state() == State::Terminated);
    CHECK(errorFrom([&] { loop->execute([] {}); }) ==
          "RejectedExecutionException: loop has shut down");
}

TEST_CASE_FIXTURE(ShutdownFixture,
                  "a task that posts itself cannot hold the loop past the timeout") {
    const LogCapture log;
    const std::function<void()> again = [&] {
        clock->advance(1ms);
        loop->execute(again);
    };
    loop->execute(again);
    CHECK(outcomeOf(loop->shutdownGracefully(1s, 2s)) == "success");
}

TEST_CASE_FIXTURE(ShutdownFixture, "a shutdown closes the keys and cancels the timers") {
    Peer client{runOn(*loop, [&] { return ch01::startEchoServer(loop->selector(), loopback()); })};
    client.roundTrip("hello");
    const Future<void> timer = loop->schedule([] {}, 1h);
    loop->shutdownGracefully(1h, 1h);
    CHECK(client.receiveAll().empty());
    CHECK(outcomeOf(timer) == "CancellationException");
}

TEST_CASE_FIXTURE(ShutdownFixture, "a shutdown waits for work elsewhere, up to its timeout") {
    const Promise<void> work{*loop};
    work.setCancellable(true);
    runOn(*loop, [&] { finishBeforeShutdown(*loop, work.future()); });
    const LoopWatch watch{*loop};
    const Future<void> ended = loop->shutdownGracefully(0s, 100s);
    CHECK(watch.awaitSleep().value_or(0) == 100'000);
    SUBCASE("it is done in time") {
        work.setSuccess();
    }
    SUBCASE("it is not") {
        advance(100s);
        CHECK(outcomeOf(work.future()) == "CancellationException");
    }
    CHECK(outcomeOf(ended) == "success");
}

TEST_CASE_FIXTURE(ShutdownFixture, "a timeout shorter than the quiet period is refused") {
    CHECK_THROWS_AS(loop->shutdownGracefully(2s, 1s), std::invalid_argument);
    CHECK(loop->state() == State::NotStarted);
}

TEST_CASE("when execute races a shutdown, each task either runs or is refused") {
    for (int round = 0; round < 100; ++round) {
        std::optional<Owned<ch02::TaskLoop>> owner{std::in_place};
        const std::shared_ptr<ch02::TaskLoop> loop = owner->share();
        std::vector<Future<void>> accepted;
        auto submitter = std::async(std::launch::async, [&] {
            return errorFrom([&] {
                for (int i = 0; i < 300; ++i) {
                    accepted.push_back(loop->submit([] {}));
                }
                resultOf(loop->terminationFuture());
                loop->execute([] {});
            });
        });
        if (round % 2 == 0) {
            runOn(*loop, [] {});
        }
        owner.reset();
        REQUIRE(submitter.get() == "RejectedExecutionException: loop has shut down");
        REQUIRE(std::ranges::all_of(accepted, &Future<void>::isSuccess));
    }
}

}  // namespace
}  // namespace eddy::testing
