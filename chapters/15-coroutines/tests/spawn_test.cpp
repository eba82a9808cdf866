#include "coroutine_fixture.hpp"

namespace eddy::testing {
namespace {

struct SpawnFixture {
    /// Waits for a future that nobody will complete or can cancel.
    Coroutine<> waitForEver(Witness /*parameter*/) {
        events.add("waiting");
        co_await never.future();
        events.add("resumed");
    }

    Future<void> spawnWaiter() {
        const Future<void> result = spawn(loop, waitForEver(Witness{events, "frame"}));
        events.await("waiting");
        return result;
    }

    Journal events;
    Promise<void> never = Promise<void>::unbound();
    NioEventLoopGroup group{2};
    NioEventLoop& loop = group.at(0);
};

TEST_CASE_FIXTURE(SpawnFixture, "a spawned coroutine's future has what it returns or throws") {
    const auto isOn = [](EventLoop* wanted) -> Coroutine<bool> {
        co_return wanted->inEventLoop() && &currentLoop() == wanted;
    };
    CHECK(resultOf(spawn(loop, isOn(&loop))));
    CHECK(outcomeOf(spawn(loop, []() -> Coroutine<> {
              co_await sleepFor(0s);
              throw Boom{};
          })) == "Boom");
    CHECK_THROWS_AS(currentLoop(), std::logic_error);
}

TEST_CASE_FIXTURE(SpawnFixture, "a spawned lambda keeps its captures until just before its end") {
    const Promise<void> gate{loop};
    const Future<void> result = spawn(
        loop,
        [gate, witness = Witness{events, "capture"}]() -> Coroutine<> { co_await gate.future(); });
    result.addListener([this](const Future<void>&) { events.add("done"); });
    settle(loop);
    CHECK(events.lines() == Lines{});
    gate.setSuccess();
    events.await("done");
    CHECK(events.lines() == Lines{"capture gone", "done"});
}

TEST_CASE_FIXTURE(SpawnFixture, "a coroutine that awaits work on another loop stays on its own") {
    const auto stays = spawn(loop, [this]() -> Coroutine<int> {
        const auto answer = [] { return 1; };
        int atHome = 0;
        for (int i = 0; i < 200; ++i) {
            const int one = co_await group.at(1).submit(answer);
            atHome += loop.inEventLoop() ? one : 0;
        }
        co_return atHome;
    });
    CHECK(resultOf(stays) == 200);
}

TEST_CASE_FIXTURE(SpawnFixture, "to cancel the future destroys the coroutine, on its loop") {
    events.nameThreads();
    const Future<void> result = spawnWaiter();
    CHECK(result.cancel());
    events.await("frame gone");
    CHECK(events.count(loop.name()) == 2);
    CHECK(events.count("resumed") == 0);
}

TEST_CASE_FIXTURE(SpawnFixture, "a coroutine that is cancelled before it starts never runs") {
    Hold busy{loop};
    CHECK(spawn(loop, waitForEver(Witness{events, "frame"})).cancel());
    busy.release();
    settle(loop);
    CHECK(events.lines() == Lines{"frame gone"});
}

TEST_CASE_FIXTURE(SpawnFixture, "a time-out reaches a coroutine that was spawned on another loop") {
    const Future<void> outer =
        spawn(group.at(1), [this]() -> Coroutine<> { co_await withTimeout(spawnWaiter(), 0s); });
    CHECK(outcomeOf(outer) == "TimeoutException");
    events.await("frame gone");
}

TEST_CASE_FIXTURE(SpawnFixture, "a shutdown destroys a coroutine that waits, and does not wait") {
    const Future<void> result = spawnWaiter();
    result.addListener([this](const Future<void>&) { events.add("cancelled"); });
    resultOf(loop.shutdownGracefully(0s, 1h));
    CHECK(result.isCancelled());
    never.setSuccess();
    CHECK(events.lines() == Lines{"waiting", "frame gone", "cancelled"});
    CHECK_THROWS_AS(spawn(loop, sleepFor(0s)), RejectedExecutionException);
}

TEST_CASE_FIXTURE(SpawnFixture, "a coroutine that catches everything cannot hold up a shutdown") {
    const Future<void> result = spawn(loop, [this]() -> Coroutine<> {
        while (true) {
            try {
                events.add("trying");
                co_await sleepFor(1h);
            } catch (...) {
                events.add("caught");
            }
        }
    });
    events.await("trying");
    resultOf(loop.shutdownGracefully(0s, 1h));
    CHECK(result.isCancelled());
    CHECK(events.lines() == Lines{"trying"});
}

TEST_CASE_FIXTURE(SpawnFixture, "a coroutine that is spawned during a shutdown never runs") {
    Hold busy{loop};
    const Future<void> result = spawn(loop, waitForEver(Witness{events, "frame"}));
    const Future<void> ended = loop.shutdownGracefully(0s, 1h);
    busy.release();
    resultOf(ended);
    CHECK(result.isCancelled());
    CHECK(events.lines() == Lines{"frame gone"});
}

TEST_CASE("when a value, a cancel and a shutdown race, each frame goes exactly once") {
    constexpr std::size_t kRounds = 100;
    Journal events;
    const auto wait = [](Future<void> future, Witness /*parameter*/) -> Coroutine<> {
        co_await withTimeout(future, 1h);
    };
    for (std::size_t round = 0; round < kRounds; ++round) {
        NioEventLoopGroup group{1};
        const auto gate = Promise<void>::unbound();
        const Future<void> result = spawn(group.at(0), wait(gate.future(), {events, "frame"}));
        runOn(group.at(0), [] {});
        const std::jthread completer{[&] { gate.setSuccess(); }};
        const std::jthread canceller{[&] { result.cancel(); }};
        resultOf(group.at(0).shutdownGracefully(0s, 1h));
        CHECK(result.isDone());
        CHECK(events.count("frame gone") == round + 1);
    }
}

TEST_CASE_FIXTURE(StageFixture, "coroutines that have ended leave nothing on their loop") {
    const auto run = [this](int times) {
        for (int i = 0; i < times; ++i) {
            spawn(*loop, withTimeout(sleepFor(0s), 1h));
            loop->runUntilIdle();
        }
    };
    run(10);
    const std::size_t before = heapInUse();
    run(1000);
    CHECK(heapInUse() < before + (32 * kKiB));
}

}  // namespace
}  // namespace eddy::testing
