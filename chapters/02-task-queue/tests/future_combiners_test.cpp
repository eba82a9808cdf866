#include "loop_fixture.hpp"
#include "task_loop.hpp"

namespace eddy::testing {
namespace {

struct ThreeFutures {
    const Promise<int> a = Promise<int>::unbound();
    const Promise<int> b = Promise<int>::unbound();
    const Promise<int> c = Promise<int>::unbound();
    const std::vector<Future<int>> futures{a.future(), b.future(), c.future()};
};

TEST_CASE_FIXTURE(ThreeFutures, "whenAll gives the values in the order of the futures") {
    const Future<std::vector<int>> all = whenAll(futures);
    c.setSuccess(3);
    a.setSuccess(1);
    CHECK(stateOf(all) == "pending");
    b.setSuccess(2);
    CHECK(resultOf(all) == std::vector{1, 2, 3});
}

TEST_CASE_FIXTURE(ThreeFutures,
                  "whenAll waits for all, and ends as the first that did not succeed") {
    const Future<std::vector<int>> all = whenAll(futures);
    c.setFailure(TimeoutException{"late"});
    a.setSuccess(1);
    CHECK(stateOf(all) == "pending");
    SUBCASE("it failed") {
        b.setFailure(Boom{});
        CHECK(stateOf(all) == "Boom");
    }
    SUBCASE("it was cancelled") {
        b.setCancellable(true);
        b.future().cancel();
        CHECK(all.isCancelled());
    }
}

TEST_CASE("of no futures, whenAll succeeds and whenAny throws") {
    CHECK(stateOf(whenAll(std::vector<Future<void>>{})) == "success");
    CHECK(resultOf(whenAll(std::vector<Future<int>>{})).empty());
    CHECK_THROWS_AS(whenAny(std::vector<Future<int>>{}), std::invalid_argument);
}

TEST_CASE_FIXTURE(ThreeFutures,
                  "whenAny names the first to complete, and leaves the others alone") {
    const Future<std::size_t> first = whenAny(futures);
    CHECK(stateOf(first) == "pending");
    SUBCASE("it succeeded") {
        b.setSuccess(2);
    }
    SUBCASE("it failed") {
        b.setFailure(Boom{});
    }
    c.setSuccess(3);
    CHECK(resultOf(first) == 1);
    CHECK(resultOf(whenAny(futures)) == 1);
    CHECK(stateOf(a.future()) == "pending");
}

TEST_CASE_FIXTURE(ThreeFutures, "a future that loses a race keeps nothing of it") {
    const std::weak_ptr<FutureState> race = sharedState(whenAny(futures)).weak_from_this();
    CHECK_FALSE(race.expired());
    b.setSuccess(2);
    CHECK(race.expired());
}

TEST_CASE("futures of two loops combine, and the result belongs to the first's") {
    const Owned<ch02::TaskLoop> home{};
    const Owned<ch02::TaskLoop> away{};
    const auto isHome = [&](const auto&) { return home->inEventLoop(); };
    for (int round = 0; round < 200; ++round) {
        const std::vector both{home->submit([] { return 1; }), away->submit([] { return 2; })};
        const Future<std::size_t> first = whenAny(both);
        REQUIRE(resultOf(whenAll(both).then(isHome)));
        REQUIRE(resultOf(first.then(isHome)));
    }
}

}  // namespace
}  // namespace eddy::testing
