#include "coroutine_fixture.hpp"
#include "hand_executor.hpp"

namespace eddy::testing {
namespace {

struct FiberFixture : StageFixture {
    /// `depth` frames, each inside the last. The innermost waits for the bell.
    Coroutine<> nest(int depth, bool witnessed) {
        std::optional<Witness> witness;
        if (witnessed) {
            witness.emplace(events, "frame " + std::to_string(depth));
        }
        if (depth == 1) {
            co_await bell.rung();
        } else {
            co_await nest(depth - 1, witnessed);
        }
    }

    Coroutine<> doThenWait(std::function<void()> action) {
        const Witness witness{events, "doer"};
        action();
        events.add("done");
        co_await bell.rung();
        events.add("went on");
    }

    Bell bell;
};

Coroutine<int> doubled(int number) {
    co_return number * 2;
}

TEST_SUITE_BEGIN("fiber");

TEST_CASE_FIXTURE(FiberFixture, "a fiber runs only when it is woken, and then until it waits") {
    Fiber& fiber = stage.add("A", doThenWait([] {}));
    CHECK(events.take() == Lines{});
    CHECK(&fiber.loop() == loop.get());
    fiber.wake();
    CHECK(events.take() == Lines{"done"});
    bell.ring();
    CHECK(events.take() == Lines{"went on", "doer gone", "A returned"});
}

TEST_CASE_FIXTURE(FiberFixture, "a fiber is the current one during its turn, and only then") {
    const Fiber* seen = nullptr;
    const Fiber& fiber = stage.start("A", doThenWait([&] { seen = Fiber::current(); }));
    CHECK(seen == &fiber);
    CHECK(Fiber::current() == nullptr);
}

TEST_CASE_FIXTURE(FiberFixture, "a callee's value or exception reaches its caller") {
    const auto boxed = [](int number) -> Coroutine<std::unique_ptr<int>> {
        const int twice = co_await doubled(number);
        co_return std::make_unique<int>(twice);
    };
    const auto failing = []() -> Coroutine<int> {
        co_await doubled(1);
        throw Boom{};
    };
    const auto caller = [&]() -> Coroutine<> {
        const std::unique_ptr<int> box = co_await boxed(21);
        events.add(std::to_string(*box));
        try {
            co_await failing();
        } catch (const Boom&) {
            events.add("caught");
        }
        co_await failing();
    };
    stage.start("A", caller());
    CHECK(events.take() == Lines{"42", "caught", "A threw Boom"});
}

TEST_CASE_FIXTURE(FiberFixture, "a frame and its parameters go before anyone hears of its end") {
    const auto callee = [](Witness /*parameter*/) -> Coroutine<> { co_return; };
    const auto caller = [&](Witness /*parameter*/) -> Coroutine<> {
        Coroutine<> call = callee(Witness{events, "inner"});
        co_await std::move(call);
        events.add("back");
    };
    stage.start("A", caller(Witness{events, "outer"}));
    CHECK(events.take() == Lines{"inner gone", "back", "outer gone", "A returned"});
}

TEST_CASE_FIXTURE(FiberFixture, "a coroutine that has been started cannot be awaited again") {
    const auto caller = []() -> Coroutine<> {
        Coroutine<int> call = doubled(1);
        co_await std::move(call);
        co_await std::move(call);  // NOLINT(bugprone-use-after-move): that is the mistake
    };
    stage.start("A", caller());
    CHECK(events.take() == Lines{"A threw logic_error"});
}

TEST_CASE_FIXTURE(FiberFixture, "a million calls that end at once do not grow the stack") {
    std::intptr_t growth = -1;
    const auto caller = [&]() -> Coroutine<> {
        co_await doubled(0);
        const std::intptr_t start = stackPosition();
        for (int i = 0; i < 1'000'000; ++i) {
            co_await doubled(i);
        }
        growth = start - stackPosition();
    };
    stage.start("A", caller());
    CHECK(growth == 0);
}

TEST_CASE_FIXTURE(FiberFixture, "200,000 nested calls can return, and can be cancelled") {
    stage.start("A", nest(200'000, /*witnessed=*/false));
    bell.ring();
    stage.start("B", nest(200'000, /*witnessed=*/false)).cancel();
    CHECK(events.take() == Lines{"A returned", "B cancelled"});
}

TEST_CASE_FIXTURE(FiberFixture, "a cancel destroys the frames innermost first, and ends it once") {
    Fiber& fiber = stage.start("A", nest(3, /*witnessed=*/true));
    fiber.cancel();
    CHECK(events.take() == Lines{"frame 1 gone", "frame 2 gone", "frame 3 gone", "A cancelled"});
    fiber.cancel();
    fiber.wake();
    CHECK(events.take() == Lines{});
}

TEST_CASE_FIXTURE(FiberFixture, "a fiber that is cancelled before its first turn never runs") {
    stage.add("A", doThenWait([] {})).cancel();
    CHECK(events.take() == Lines{"A cancelled"});
}

TEST_CASE_FIXTURE(FiberFixture, "a destructor destroys the frames, and tells nobody") {
    stage.start("A", nest(2, /*witnessed=*/true));
    stage.clear();
    CHECK(events.take() == Lines{"frame 1 gone", "frame 2 gone"});
}

TEST_CASE_FIXTURE(FiberFixture, "fibers that another wakes run after it, once each and in order") {
    const Bell forB;
    const Bell forC;
    const auto listenTwice = [&]() -> Coroutine<> {
        co_await listen("C", forC);
        co_await listen("C again", forC);
    };
    stage.start("B", listen("B", forB));
    stage.start("C", listenTwice());
    stage.start("A", doThenWait([&] {
                    forC.ring();
                    forB.ring();
                    forC.ring();
                }));
    CHECK(events.take() == Lines{"done", "C heard", "C gone", "B heard", "B gone", "B returned"});
}

TEST_CASE_FIXTURE(FiberFixture, "a fiber that cancels itself runs on until it waits") {
    stage.start("A", doThenWait([] { Fiber::current()->cancel(); }));
    CHECK(events.take() == Lines{"done", "doer gone", "A cancelled"});
}

TEST_CASE_FIXTURE(FiberFixture, "a fiber that is woken and then cancelled is not resumed") {
    const Bell forB;
    Fiber& other = stage.start("B", listen("B", forB));
    stage.start("A", doThenWait([&] {
                    forB.ring();
                    other.cancel();
                }));
    CHECK(events.take() == Lines{"done", "B gone", "B cancelled"});
}

TEST_CASE_FIXTURE(FiberFixture, "a fiber may be destroyed while it waits for its turn") {
    const Bell forB;
    CoroutineResult<void> result;
    auto other = std::make_unique<Fiber>(*loop, frameOf(listen("B", forB), result),
                                         [this](Fiber::End) { events.add("B ended"); });
    other->wake();
    stage.start("A", doThenWait([&] {
                    forB.ring();
                    other.reset();
                }));
    CHECK(events.take() == Lines{"B gone", "done"});
}

TEST_CASE_FIXTURE(FiberFixture, "a fiber that its own frame wakes as it goes gets no turn") {
    const auto wakeAtTheEnd = [](Bell never) -> Coroutine<> {
        const std::shared_ptr<Fiber> waker{Fiber::current(), std::mem_fn(&Fiber::wake)};
        co_await never.rung();
    };
    CoroutineResult<void> result;
    auto other = std::make_unique<Fiber>(*loop, frameOf(wakeAtTheEnd(Bell{}), result),
                                         [this](Fiber::End) { events.add("B ended"); });
    other->wake();
    stage.start("A", doThenWait([&] { other.reset(); }));
    CHECK(events.take() == Lines{"done"});
}

TEST_CASE_FIXTURE(FiberFixture, "onEnd may destroy its own fiber, and what it wakes runs later") {
    CoroutineResult<void> result;
    std::unique_ptr<Fiber> fiber;
    stage.start("B", listen("B", bell));
    auto onEnd = [&, text = std::string{"a text that is too long for a short string"}](Fiber::End) {
        fiber.reset();
        bell.ring();
        events.add(text.substr(0, 6));
    };
    const auto nothing = []() -> Coroutine<> { co_return; };
    fiber = std::make_unique<Fiber>(*loop, frameOf(nothing(), result), std::move(onEnd));
    fiber->wake();
    CHECK(events.take() == Lines{"a text", "B heard", "B gone", "B returned"});
}

TEST_CASE_FIXTURE(FiberFixture, "a loop that is shutting down resumes nobody, but still cancels") {
    const auto ending = std::make_shared<HandExecutor>(std::make_shared<ManualClock>());
    Stage onEnding{*ending, events};
    Fiber& fiber = onEnding.start("A", listen("A", bell));
    ending->beginShutdown();
    bell.ring();
    CHECK(events.take() == Lines{});
    fiber.cancel();
    CHECK(events.take() == Lines{"A gone", "A cancelled"});
}

TEST_CASE_FIXTURE(FiberFixture, "a loop that has terminated with no warning resumes nobody") {
    stage.start("A", listen("A", bell));
    loop->execute([this] {
        bell.ring();
        events.add("rung");
    });
    loop->terminate();  // it closes its queue, and then runs what is in it
    CHECK(events.take() == Lines{"rung"});
}

TEST_CASE_FIXTURE(FiberFixture, "a turn on one thread does not hold up a fiber on another") {
    NioEventLoopGroup group{1};
    const auto elsewhere = [&] {
        Stage there{group.at(0), events};
        there.start("B", doThenWait([] {}));
    };
    stage.start("A", doThenWait([&] { runOn(group.at(0), elsewhere); }));
    CHECK(events.take() == Lines{"done", "doer gone", "done"});
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
