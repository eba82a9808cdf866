// However futures are chained or nested, no step is lost and the stack does not overflow.

#include "loop_fixture.hpp"
#include "task_loop.hpp"

namespace eddy::testing {
namespace {

constexpr int kLinks = 20'000;

/// Its promises belong to a loop, unless `executor` is made null.
struct ChainFixture {
    template <typename T>
    Promise<T> promise() const {
        return executor ? Promise<T>{*executor} : Promise<T>::unbound();
    }

    Future<int> ready(int value) const {
        const Promise<int> done = promise<int>();
        done.setSuccess(value);
        return done.future();
    }

    static Future<int> countUp(Future<int> from) {
        for (int i = 0; i < kLinks; ++i) {
            from = from.then([](int count) { return count + 1; });
        }
        return from;
    }

    Future<int> countDown(int from) const {
        return ready(from).then(
            [this](int left) { return left == 0 ? ready(0) : countDown(left - 1); });
    }

    /// Splits the case in two: promises with no executor, and with one that runs.
    void withOrWithoutExecutor() {
        SUBCASE("with no executor") {
            executor = nullptr;
        }
        SUBCASE("on a loop") {}
    }

    LogCapture log;
    std::optional<Owned<ch02::TaskLoop>> loop{std::in_place};
    std::shared_ptr<EventExecutor> executor = loop->share();
};

TEST_CASE("every listener of a long chain with no executor has run when the first call returns") {
    const auto first = Promise<void>::unbound();
    Promise<void> last = first;
    for (int i = 0; i < kLinks; ++i) {
        const auto next = Promise<void>::unbound();
        last.future().addListener([next](const auto&) { next.setSuccess(); });
        last = next;
    }
    first.setSuccess();
    CHECK(stateOf(last.future()) == "success");
}

TEST_CASE_FIXTURE(ChainFixture, "a long chain of steps runs to its end") {
    withOrWithoutExecutor();
    const Promise<int> first = promise<int>();
    const Future<int> last = countUp(first.future());
    first.setSuccess(0);
    CHECK(resultOf(last) == kLinks);
}

TEST_CASE_FIXTURE(ChainFixture, "a long chain whose promise is dropped fails to its end") {
    withOrWithoutExecutor();
    std::optional first{promise<int>()};
    const Future<int> last = countUp(first->future());
    first.reset();
    CHECK(outcomeOf(last) == "future_error");
}

TEST_CASE("a long chain of listeners that only hold the next promise fails to its end") {
    std::optional first{Promise<void>::unbound()};
    Future<void> last = first->future();
    for (int i = 0; i < kLinks; ++i) {
        const auto next = Promise<void>::unbound();
        std::exchange(last, next.future()).addListener([next](const auto&) {});
    }
    first.reset();
    CHECK(stateOf(last) == "future_error");
}

TEST_CASE_FIXTURE(ChainFixture, "a long chain can be cancelled from its far end") {
    withOrWithoutExecutor();
    const Promise<int> first = promise<int>();
    first.setCancellable(true);
    CHECK(countUp(first.future()).cancel());
    CHECK(first.future().isCancelled());
}

TEST_CASE_FIXTURE(ChainFixture,
                  "a function may call itself through then, with nothing to wait for") {
    withOrWithoutExecutor();
    CHECK(resultOf(countDown(kLinks)) == 0);
}

TEST_CASE_FIXTURE(ChainFixture, "a long chain runs to its end though its executor ends") {
    const Promise<int> first = promise<int>();
    Future<int> last = first.future();
    for (int i = 0; i < kLinks; ++i) {
        last = last.then([this](int count) { return ready(count + 1); });
    }
    SUBCASE("under it") {
        executor->execute([&] {
            (*loop)->shutdownGracefully(0s);
            first.setSuccess(0);
        });
        resultOf((*loop)->terminationFuture());
    }
    SUBCASE("before it starts") {
        loop.reset();
        first.setSuccess(0);
    }
    CHECK(last.sync(0s) == kLinks);
    CHECK(log.count("") == 0);
}

TEST_CASE_FIXTURE(ChainFixture, "an endless retry on an executor that has ended is cut off") {
    loop.reset();
    const auto refused = [this] {
        const Promise<void> attempt = promise<void>();
        attempt.setFailure(Boom{});
        return attempt.future();
    };
    const auto start = Promise<void>::unbound();
    start.setSuccess();
    std::function<Future<void>()> attempt = refused;
    SUBCASE("directly") {}
    SUBCASE("through a future with no executor") {
        attempt = [&] { return start.future().then(refused); };
    }
    const std::function<void()> retry = [&] {
        attempt().addListener([&](const auto&) { retry(); });
    };
    retry();
    CHECK(log.count("dropped a listener") > 0);
}

TEST_CASE_FIXTURE(ChainFixture, "a recursion that is cut off fails its future") {
    loop.reset();
    CHECK(stateOf(countDown(500)) == "success");
    CHECK(stateOf(countDown(kLinks)) == "future_error");
}

TEST_CASE_FIXTURE(ChainFixture, "a step deep in a chain can wait for steps of its own") {
    executor = nullptr;
    const Promise<int> first = promise<int>();
    Future<int> last = first.future();
    for (int i = 0; i < 200; ++i) {
        last = last.then([this](int count) {
            return resultOf(ready(count).then([](int same) { return same + 1; }));
        });
    }
    first.setSuccess(0);
    CHECK(resultOf(last) == 200);
}

TEST_CASE("a long list of values that each hold the next future can be destroyed") {
    struct Node {
        std::shared_ptr<int> witness;
        std::optional<Future<Node>> next;
    };
    const auto witness = std::make_shared<int>();
    std::optional<Future<Node>> list;
    for (int i = 0; i < 5 * kLinks; ++i) {
        const auto node = Promise<Node>::unbound();
        node.setSuccess(Node{witness, list});
        list = node.future();
    }
    list.reset();
    CHECK(witness.use_count() == 1);
}

}  // namespace
}  // namespace eddy::testing
