#include "coroutine_fixture.hpp"

namespace eddy::testing {
namespace {

struct FutureWaitFixture : StageFixture {
    FutureWaitFixture() { promise.setCancellable(true); }

    Coroutine<> noteValueOf(Future<int> future, IfAbandoned ifAbandoned = IfAbandoned::Keep) {
        int value = 0;
        if (ifAbandoned == IfAbandoned::Keep) {
            value = co_await future;
        } else {
            value = co_await std::move(future);
        }
        events.add(std::to_string(value) + (currentLoop().inEventLoop() ? "" : ", off its loop"));
    }

    Promise<int> promise = Promise<int>::unbound();
};

TEST_SUITE_BEGIN("future");

TEST_CASE_FIXTURE(FutureWaitFixture, "a future gives its value, or throws its cause") {
    const Promise<int> failing{*loop};
    const Promise<int> cancelled{*loop};
    cancelled.setCancellable(true);
    stage.start("A", noteValueOf(promise.future()));
    stage.start("B", noteValueOf(failing.future()));
    stage.start("C", noteValueOf(cancelled.future()));
    CHECK(after(0s) == Lines{});
    promise.setSuccess(7);
    failing.setFailure(Boom{});
    cancelled.future().cancel();
    CHECK(events.take() ==
          Lines{"7", "A returned", "B threw Boom", "C threw CancellationException"});
}

TEST_CASE_FIXTURE(FutureWaitFixture, "a future that is done needs no wait, whoever's it is") {
    NioEventLoopGroup other{1};
    const Hold busy{other.at(0)};
    const Promise<int> theirs{other.at(0)};
    theirs.setSuccess(7);
    stage.start("A", noteValueOf(theirs.future()));
    CHECK(events.take() == Lines{"7", "A returned"});
}

TEST_CASE_FIXTURE(FutureWaitFixture, "a future wakes a coroutine whose loop's queue is full") {
    NioEventLoopGroup bounded{1, {.maxPendingTasks = 16}};
    const Future<void> done = spawn(bounded.at(0), noteValueOf(promise.future()));
    Hold busy{bounded.at(0)};
    fillQueueOf(bounded.at(0));
    promise.setSuccess(7);
    busy.release();
    resultOf(done);
    CHECK(events.take() == Lines{"7"});
}

TEST_CASE_FIXTURE(FutureWaitFixture, "a million futures that are done do not grow the stack") {
    promise.setSuccess(1);
    std::intptr_t growth = -1;
    const auto sum = [&](Future<int> one) -> Coroutine<> {
        const std::intptr_t start = stackPosition();
        for (int total = 0; total < 1'000'000;) {
            total += co_await one;
        }
        growth = start - stackPosition();
    };
    stage.start("A", sum(promise.future()));
    CHECK(growth == 0);
}

TEST_CASE_FIXTURE(FutureWaitFixture, "a value that cannot be copied is moved out") {
    const Promise<std::unique_ptr<int>> boxed{*loop};
    const auto unbox = [&]() -> Coroutine<> {
        const std::unique_ptr<int> box = co_await boxed.future();
        events.add(std::to_string(*box));
    };
    stage.start("A", unbox());
    boxed.setSuccess(std::make_unique<int>(7));
    CHECK(events.take() == Lines{"7", "A returned"});
}

TEST_CASE_FIXTURE(FutureWaitFixture,
                  "whoever completes it, the coroutine resumes on its own loop") {
    stage.start("A", noteValueOf(promise.future()));
    std::jthread{[this] { promise.setSuccess(7); }}.join();
    CHECK(events.take() == Lines{});
    CHECK(after(0s) == Lines{"7", "A returned"});
}

TEST_CASE_FIXTURE(FutureWaitFixture, "a wake-up that is on its way may find its fiber gone") {
    stage.start("A", noteValueOf(promise.future()));
    std::jthread{[this] { promise.setSuccess(7); }}.join();
    stage.clear();
    const Bell bell;
    stage.start("B", listen("B", bell));  // perhaps in the same memory
    CHECK(after(0s) == Lines{});
}

TEST_CASE("a future may be completed after the coroutine's loop has gone") {
    NioEventLoopGroup other{1};
    const Promise<int> theirs{other.at(0)};
    Hold busy{other.at(0)};
    {
        FutureWaitFixture fixture;
        fixture.stage.start("A", fixture.noteValueOf(theirs.future()));
        theirs.setSuccess(7);  // so its listener can no longer be withdrawn
    }
    const LogCapture log;
    busy.release();
    settle(other.at(0));
    CHECK(log.lines() == Lines{});
}

TEST_CASE_FIXTURE(FutureWaitFixture,
                  "a future with a name outlives a coroutine that is cancelled") {
    stage.start("A", noteValueOf(promise.future(), IfAbandoned::Keep)).cancel();
    CHECK(stateOf(promise.future()) == "pending");
    promise.setSuccess(7);
    CHECK(after(0s) == Lines{"A cancelled"});
}

TEST_CASE_FIXTURE(FutureWaitFixture, "a future with no name is cancelled with its coroutine") {
    stage.start("A", noteValueOf(promise.future(), IfAbandoned::Cancel)).cancel();
    CHECK(promise.future().isCancelled());
    CHECK(after(0s) == Lines{"A cancelled"});
}

TEST_CASE_FIXTURE(FutureWaitFixture, "an awaiter that never waited cancels nothing") {
    awaiterFor(promise.future());
    CHECK(stateOf(promise.future()) == "pending");
}

TEST_CASE_FIXTURE(FutureWaitFixture, "a wait that is abandoned leaves no listener behind") {
    const auto abandon = [this](int times) {
        for (int i = 0; i < times; ++i) {
            Stage brief{*loop, events};
            brief.start("A", noteValueOf(promise.future()));
        }
    };
    abandon(10);
    const std::size_t before = heapInUse();
    abandon(5000);
    CHECK(heapInUse() < before + (64 * kKiB));
}

TEST_CASE_FIXTURE(FutureWaitFixture, "a sleep lasts its time, and one of zero still waits") {
    const auto sleeper = [this]() -> Coroutine<> {
        co_await sleepFor(0s);
        events.add("first");
        co_await sleepFor(5s);
    };
    stage.start("A", sleeper());
    CHECK(events.take() == Lines{});
    CHECK(after(5s - 1ns) == Lines{"first"});
    CHECK(after(1ns) == Lines{"A returned"});
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
