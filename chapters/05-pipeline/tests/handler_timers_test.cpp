#include "probe.hpp"

namespace eddy::testing {
namespace {

struct TimersFixture : ProbeFixture {
    TimersFixture() {
        embedded.pipeline().addLast<Anchor>(ctx).addLast(lastProbe("Z", "exceptionCaught"));
    }

    ContextHandle ctx;
    EmbeddedChannel embedded;
    int runs = 0;
};

TEST_CASE_FIXTURE(TimersFixture, "a context's timers end with its handler") {
    const Future<void> once = ctx->schedule([this] { runs += 100; }, 1h);
    const Future<void> often = ctx->scheduleAtFixedRate([this] { ++runs; }, 1s, 1s);
    embedded.advanceTimeBy(2s);
    SUBCASE("when it is removed") {
        embedded.pipeline().remove(ctx->name());
    }
    SUBCASE("when the channel closes") {
        embedded.finish();
    }
    CHECK(once.isCancelled());
    CHECK(often.isCancelled());
    CHECK(ctx->schedule([this] { runs += 100; }, 1s).isCancelled());
    embedded.advanceTimeBy(2h);
    CHECK(runs == 2);
}

TEST_CASE_FIXTURE(TimersFixture, "a timer that is already due does not run after the removal") {
    ctx->schedule([this] { embedded.pipeline().remove(ctx->name()); }, 1s);
    ctx->schedule([this] { ++runs; }, 1s);
    embedded.advanceTimeBy(1s);
    CHECK(runs == 0);
}

TEST_CASE_FIXTURE(TimersFixture, "what a context's timer throws goes to exceptionCaught") {
    ctx->schedule([] { throw Boom{}; }, 1s);
    embedded.advanceTimeBy(1s);
    CHECK(events.take() == Lines{"Z exceptionCaught Boom"});
}

TEST_CASE_FIXTURE(TimersFixture, "only the handler's own thread may set its timers") {
    auto elsewhere = std::async(std::launch::async, [this] { ctx->schedule([] {}, 1s); });
    CHECK_THROWS_AS(elsewhere.get(), std::logic_error);
}

TEST_CASE("an empty ContextHandle says so") {
    const ContextHandle empty;
    CHECK_FALSE(empty);
    CHECK(contains(errorFrom([&] { empty->flush(); }), "ContextHandle is empty"));
}

}  // namespace
}  // namespace eddy::testing
