#include "hand_executor.hpp"
#include "task_loop.hpp"

namespace eddy::testing {
namespace {

TEST_CASE("a future gives its task's value, or throws what the task threw") {
    const Owned<ch02::TaskLoop> loop{};
    CHECK(*runOn(*loop, [] { return std::make_unique<int>(7); }) == 7);
    CHECK_THROWS_AS(runOn(*loop, []() -> int { throw Boom{}; }), Boom);
}

TEST_CASE("a promise completes once: try says so, and set throws") {
    const auto promise = Promise<int>::unbound();
    CHECK_FALSE(promise.future().cancel());
    CHECK(promise.trySuccess(1));
    CHECK_FALSE(promise.tryFailure(std::make_exception_ptr(Boom{})));
    CHECK_THROWS_AS(promise.setSuccess(2), std::logic_error);
    CHECK(promise.future().sync() == 1);
}

TEST_CASE("a promise of a value cannot be made void by accident") {
    CHECK_FALSE(std::is_default_constructible_v<Promise<int>>);
}

TEST_CASE("sync gives up at its limit, and leaves the future pending") {
    const auto promise = Promise<int>::unbound();
    CHECK_THROWS_AS(promise.future().sync(0s), TimeoutException);
    CHECK(promise.tryFailure(Boom{}));
    promise.future().addListener([](auto& done) { CHECK(holds<Boom>(done.cause())); });
}

TEST_CASE("failAfter fails a promise at its time, or when the executor shuts down") {
    const auto soon = Promise<int>::unbound();
    const auto never = Promise<int>::unbound();
    {
        const Owned<ch02::TaskLoop> loop{};
        loop->failAfter(soon, 0s);
        loop->failAfter(never, 1h);
        REQUIRE(soon.future().await(kPatience));
        CHECK(holds<TimeoutException>(soon.future().cause()));
        CHECK_FALSE(never.future().isDone());
    }
    CHECK(holds<CancellationException>(never.future().cause()));
}

TEST_CASE("a promise that is dropped fails its future") {
    const Future<void> orphan = Promise<void>::unbound().future();
    CHECK(stateOf(orphan) == "future_error");
}

TEST_CASE("waiting for a future on its own executor throws") {
    const Owned<ch02::TaskLoop> loop{};
    const Promise<void> promise{*loop};
    CHECK_THROWS_AS(runOn(*loop, [&] { promise.future().await(); }), BlockingOperationException);
}

TEST_CASE("listeners run in order on the promise's executor, however late they come") {
    const LogCapture log;
    Journal events;
    const Owned<ch02::TaskLoop> loop{};
    const Promise<void> promise{*loop};
    const auto listen = [&](const std::string& name) {
        promise.future().addListener([&, name](const Future<void>&) {
            events.add(name + (loop->inEventLoop() ? " on the loop" : " elsewhere"));
            throw Boom{};
        });
    };
    listen("early");
    promise.setSuccess();
    listen("late");
    settle(*loop);
    CHECK(events.take() == Lines{"early on the loop", "late on the loop"});
    CHECK(log.count("listener threw Boom") == 2);
}

TEST_CASE_FIXTURE(HandFixture, "a long chain of listeners goes on as tasks, and not on the stack") {
    std::vector<Promise<void>> chain(20'000);
    std::ranges::generate(chain, [this] { return Promise<void>{*executor}; });
    for (std::size_t i = 1; i < chain.size(); ++i) {
        chain[i - 1].future().addListener([&next = chain[i]](const auto&) { next.setSuccess(); });
    }
    chain.front().setSuccess();
    CHECK(chain[8].future().isDone());
    CHECK_FALSE(chain[9].future().isDone());
    executor->pass();
    CHECK(chain.back().future().isSuccess());
}

}  // namespace
}  // namespace eddy::testing
