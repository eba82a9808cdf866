#include "hand_executor.hpp"
#include "task_loop.hpp"

namespace eddy::testing {
namespace {

TEST_CASE("then passes values along, and a step may take or give none") {
    const auto promise = Promise<int>::unbound();
    std::string seen;
    const Future<int> last = promise.future()
                                 .then([](int number) { return std::to_string(number); })
                                 .then([&](const std::string& text) { seen = text; })
                                 .then([owned = std::make_unique<int>(8)] { return *owned; });
    CHECK(stateOf(last) == "pending");
    promise.setSuccess(7);
    CHECK(seen == "7");
    CHECK(resultOf(last) == 8);
}

TEST_CASE("a step that returns a future ends as that future does") {
    const auto outer = Promise<void>::unbound();
    const auto inner = Promise<int>::unbound();
    const Future<int> result = outer.future().then([&] { return inner.future(); });
    outer.setSuccess();
    CHECK(stateOf(result) == "pending");
    SUBCASE("it succeeds") {
        inner.setSuccess(3);
        CHECK(resultOf(result) == 3);
    }
    SUBCASE("it fails") {
        inner.setFailure(Boom{});
        CHECK(stateOf(result) == "Boom");
    }
    SUBCASE("it is cancelled") {
        inner.setCancellable(true);
        inner.future().cancel();
        CHECK(result.isCancelled());
    }
}

TEST_CASE("a failure, a throw or a cancellation skips the later steps") {
    const auto promise = Promise<void>::unbound();
    const Future<void> last =
        promise.future().then([] { throw Boom{}; }).then([] { FAIL_CHECK("it was not skipped"); });
    SUBCASE("a failure") {
        promise.setFailure(TimeoutException{"late"});
        CHECK(stateOf(last) == "TimeoutException");
    }
    SUBCASE("a throw") {
        promise.setSuccess();
        CHECK(stateOf(last) == "Boom");
    }
    SUBCASE("a cancellation") {
        promise.setCancellable(true);
        promise.future().cancel();
        CHECK(last.isCancelled());
    }
}

TEST_CASE("a step that should return a future fails the result if it throws or has none") {
    const auto done = Promise<void>::unbound();
    done.setSuccess();
    CHECK(stateOf(done.future().then([]() -> Future<int> { throw Boom{}; })) == "Boom");
    CHECK(stateOf(done.future().then([] { return Promise<void>{}.future(); })) == "logic_error");
}

TEST_CASE_FIXTURE(HandFixture, "cancelling a chain withdraws the step that it is waiting for") {
    const Future<void> last = executor->schedule(note("first"), 1s)
                                  .then([this] { return executor->schedule(note("second"), 1s); })
                                  .then(note("third"));
    SUBCASE("the first") {}
    SUBCASE("the second") {
        CHECK(after(1s) == Lines{"first"});
    }
    CHECK(last.cancel());
    CHECK(last.isCancelled());
    CHECK_FALSE(last.cancel());
    CHECK(after(1h).empty());
}

TEST_CASE("a chain cannot be cancelled while it waits for work that cannot") {
    const auto promise = Promise<void>::unbound();
    const Future<int> last = promise.future().then([] { return 1; });
    CHECK_FALSE(last.cancel());
    promise.setSuccess();
    CHECK(resultOf(last) == 1);
}

TEST_CASE("every step runs on the first future's executor, wherever the last one's work was") {
    const Owned<ch02::TaskLoop> home{};
    const Owned<ch02::TaskLoop> away{};
    const Promise<void> start{*home};
    const Future<bool> atHome =
        start.future()
            .then([&] { return away->submit([first = home->inEventLoop()] { return first; }); })
            .then([&](bool first) { return first && home->inEventLoop(); });
    CHECK_THROWS_AS(runOn(*home, [&] { atHome.await(); }), BlockingOperationException);
    start.setSuccess();
    CHECK(resultOf(atHome));
}

}  // namespace
}  // namespace eddy::testing
