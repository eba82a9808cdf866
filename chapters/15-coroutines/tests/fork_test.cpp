#include "coroutine_fixture.hpp"

namespace eddy::testing {
namespace {

struct ForkFixture : StageFixture {
    /// Gives `name` after `delay`, or with the name "boom" throws.
    Coroutine<std::string> runner(std::string name, Duration delay) {
        const Witness witness{events, name};
        if (delay > 0s) {
            co_await sleepFor(delay);
        }
        if (name == "boom") {
            throw Boom{};
        }
        co_return name;
    }

    Coroutine<> note(Coroutine<std::string> work) {
        const std::string value = co_await std::move(work);
        events.add("got " + value);
    }

    Coroutine<> note(Coroutine<Lines> work) {
        const Lines values = co_await std::move(work);
        for (const std::string& value : values) {
            events.add("got " + value);
        }
    }
};

TEST_SUITE_BEGIN("fork");

TEST_CASE_FIXTURE(ForkFixture, "a race gives the first value, once the others have gone") {
    stage.start("A", note(race(runner("slow", 3s), runner("fast", 1s))));
    CHECK(after(1s) == Lines{"fast gone", "slow gone", "got fast", "A returned"});
    CHECK(after(1h) == Lines{});
}

TEST_CASE_FIXTURE(ForkFixture, "a rival that throws first has won") {
    stage.start("A", note(race(runner("slow", 3s), runner("boom", 1s))));
    CHECK(after(1s) == Lines{"boom gone", "slow gone", "A threw Boom"});
}

TEST_CASE_FIXTURE(ForkFixture, "rivals start in order, and none starts after one has ended") {
    stage.start("A", note(race(runner("a", 1s), runner("b", 0s), runner("c", 0s))));
    CHECK(events.take() == Lines{"b gone", "a gone", "got b", "A returned"});
}

TEST_CASE_FIXTURE(ForkFixture, "of two rivals that are woken together, only one goes on") {
    const Bell first;
    const Bell second;
    const auto ringBoth = [&]() -> Coroutine<> {
        second.ring();
        first.ring();
        co_return;
    };
    stage.start("A", race(listen("a", first), listen("b", second)));
    stage.start("B", ringBoth());
    CHECK(events.take() == Lines{"B returned", "b heard", "b gone", "a gone", "A returned"});
}

TEST_CASE_FIXTURE(ForkFixture, "parts wait at the same time, and their values keep their order") {
    stage.start("A", note(together(runner("a", 3s), runner("b", 0s), runner("c", 2s))));
    CHECK(after(2s) == Lines{"b gone", "c gone"});
    CHECK(after(1s) == Lines{"a gone", "got a", "got b", "got c", "A returned"});
}

TEST_CASE_FIXTURE(ForkFixture, "a part that throws takes the others with it") {
    stage.start("A", note(together(runner("a", 1s), runner("boom", 2s), runner("c", 3s))));
    CHECK(after(2s) == Lines{"a gone", "boom gone", "c gone", "A threw Boom"});
}

TEST_CASE_FIXTURE(ForkFixture, "no parts are done at once, and no rivals are a mistake") {
    stage.start("A", together(std::vector<Coroutine<>>{}));
    stage.start("B", race(std::vector<Coroutine<>>{}));
    CHECK(events.take() == Lines{"A returned", "B threw invalid_argument"});
}

TEST_CASE_FIXTURE(ForkFixture, "a cancel destroys the branches before what they may refer to") {
    const auto parent = [this]() -> Coroutine<> {
        const Witness local{events, "local"};
        Coroutine<std::string> inner = withTimeout(runner("branch", 2s), 1h);
        co_await withTimeout(std::move(inner), 1h);
    };
    stage.start("A", parent()).cancel();
    CHECK(after(2h) == Lines{"branch gone", "local gone", "A cancelled"});
}

TEST_CASE_FIXTURE(ForkFixture, "a time-out destroys the work, and work in time ends the timer") {
    stage.start("A", note(withTimeout(runner("slow", 3s), 2s)));
    stage.start("B", note(withTimeout(runner("fast", 1s), 2s)));
    stage.start("C", note(withTimeout(runner("ready", 0s), 0s)));
    CHECK(after(0s) == Lines{"ready gone", "got ready", "C returned"});
    CHECK(after(2s - 1ns) == Lines{"fast gone", "got fast", "B returned"});
    CHECK(after(1ns) == Lines{"slow gone", "A threw TimeoutException"});
}

TEST_CASE_FIXTURE(ForkFixture, "a time-out cancels a future, unless that has a name") {
    const Future<void> kept = loop->schedule([] {}, 1h);
    const Future<void> given = loop->schedule([] {}, 1h);
    stage.start("A", withTimeout(kept, 1s));
    stage.start("B", withTimeout(Future<void>{given}, 1s));
    CHECK(after(1s) == Lines{"A threw TimeoutException", "B threw TimeoutException"});
    CHECK(stateOf(kept) == "pending");
    CHECK(given.isCancelled());
}

TEST_CASE_FIXTURE(ForkFixture, "10,000 races that end at once do not grow the stack") {
    std::intptr_t growth = -1;
    const auto nothing = []() -> Coroutine<> { co_return; };
    const auto racer = [&]() -> Coroutine<> {
        co_await race(nothing(), nothing());
        const std::intptr_t start = stackPosition();
        for (int i = 0; i < 10'000; ++i) {
            co_await race(nothing(), nothing());
        }
        growth = start - stackPosition();
    };
    stage.start("A", racer());
    CHECK(growth == 0);
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
