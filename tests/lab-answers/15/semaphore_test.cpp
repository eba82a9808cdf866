#include "semaphore.hpp"

#include "coroutine_fixture.hpp"

namespace eddy::testing {
namespace {

using ch15::Semaphore;

struct SemaphoreFixture {
    /// Holds a permit until the bell.
    Coroutine<> hold(std::string name, Bell bell) {
        const Semaphore::Permit permit = co_await semaphore.acquire();
        events.add(name + " is in");
        co_await bell.rung();
    }

    /// Who has come in since the last call.
    Lines admitted() {
        Lines lines = rig.after(0s);
        std::erase_if(lines, [](const std::string& line) { return !contains(line, " is in"); });
        return lines;
    }

    /// Runs `action` inside a fiber, so that those which it wakes must wait for their turns.
    void inOneTurn(const std::function<void()>& action) {
        const auto act = [&]() -> Coroutine<> {
            action();
            co_return;
        };
        stage.start("the test", act());
    }

    /// Takes a permit, which must be free.
    Semaphore::Permit take() {
        Semaphore::Permit taken;
        const auto acquire = [&]() -> Coroutine<> { taken = co_await semaphore.acquire(); };
        Stage brief{*rig.loop, events};
        brief.start("the test", acquire());
        REQUIRE(events.take() == Lines{"the test returned"});
        return taken;
    }

    Semaphore semaphore{1};
    StageFixture rig;
    Journal& events = rig.events;
    Stage& stage = rig.stage;
};

TEST_SUITE_BEGIN("semaphore");

TEST_CASE_FIXTURE(StageFixture, "no more coroutines work at once than there are permits") {
    Semaphore three{3};
    const auto work = [&]() -> Coroutine<> {
        const Semaphore::Permit permit = co_await three.acquire();
        events.add("starts");
        co_await sleepFor(1s);
    };
    std::vector<Coroutine<>> parts;
    parts.reserve(7);
    for (int i = 0; i < 7; ++i) {
        parts.push_back(work());
    }
    Stage own{*loop, events};
    own.start("all", together(std::move(parts)));
    CHECK(after(0s) == Lines(3, "starts"));
    CHECK(three.available() == 0);
    CHECK(three.waiting() == 4);
    CHECK(after(1s) == Lines(3, "starts"));
    CHECK(after(2s) == Lines{"starts", "all returned"});
    CHECK(three.available() == 3);
    CHECK(three.waiting() == 0);
}

TEST_CASE_FIXTURE(SemaphoreFixture, "waiters come in in the order that they asked") {
    const std::array<Bell, 3> bells;
    stage.start("A", hold("A", bells[0]));
    stage.start("B", hold("B", bells[1]));
    stage.start("C", hold("C", bells[2]));
    CHECK(admitted() == Lines{"A is in"});
    bells[0].ring();
    CHECK(admitted() == Lines{"B is in"});
    bells[1].ring();
    CHECK(admitted() == Lines{"C is in"});
}

TEST_CASE_FIXTURE(SemaphoreFixture,
                  "one that gives a permit back and asks again goes to the back") {
    const Bell forA;
    const Bell forB;
    const auto twice = [&]() -> Coroutine<> {
        co_await hold("A", forA);
        co_await hold("A", forA);
    };
    stage.start("A", twice());
    stage.start("B", hold("B", forB));
    forA.ring();
    CHECK(admitted() == Lines{"A is in", "B is in"});
    forB.ring();
    CHECK(admitted() == Lines{"A is in"});
}

TEST_CASE_FIXTURE(SemaphoreFixture, "a waiter that is cancelled leaves the queue at once") {
    Semaphore::Permit permit = take();
    stage.start("A", hold("A", {}));
    Fiber& second = stage.start("B", hold("B", {}));
    second.cancel();
    CHECK(semaphore.waiting() == 1);
    permit = {};
    CHECK(admitted() == Lines{"A is in"});
    stage.clear();
    CHECK(semaphore.available() == 1);
}

TEST_CASE_FIXTURE(SemaphoreFixture,
                  "a permit goes on if its waiter is cancelled before it resumes") {
    Semaphore::Permit permit = take();
    Fiber& unlucky = stage.start("A", hold("A", {}));
    const auto giveAndCancel = [&] {
        permit = {};
        unlucky.cancel();
    };
    SUBCASE("to the next waiter") {
        stage.start("B", hold("B", {}));
        inOneTurn(giveAndCancel);
        CHECK(admitted() == Lines{"B is in"});
        CHECK(semaphore.available() == 0);
    }
    SUBCASE("or back") {
        inOneTurn(giveAndCancel);
        CHECK(admitted() == Lines{});
        CHECK(semaphore.available() == 1);
    }
}

TEST_CASE_FIXTURE(SemaphoreFixture, "an acquire that is never awaited asks for nothing") {
    const Coroutine<Semaphore::Permit> unused = semaphore.acquire();
    CHECK(semaphore.available() == 1);
}

TEST_CASE_FIXTURE(SemaphoreFixture, "waits that have timed out leave no memory behind") {
    const Semaphore::Permit permit = take();
    const auto giveUp = [&](int times) -> Coroutine<> {
        for (int i = 0; i < times; ++i) {
            try {
                co_await withTimeout(semaphore.acquire(), 0s);
            } catch (const TimeoutException&) {
                continue;
            }
            events.add("got a permit that was taken");
        }
    };
    stage.start("warm-up", giveUp(10));
    rig.after(0s);
    const std::size_t before = heapInUse();
    stage.start("A", giveUp(2000));
    CHECK(rig.after(0s) == Lines{"A returned"});
    CHECK(heapInUse() < before + (8 * kKiB));
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
