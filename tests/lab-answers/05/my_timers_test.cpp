#include <future>

#include "probe.hpp"

namespace eddy::testing {
namespace {

/// `ctx` is the context of "own", which has "next" behind it. Each notes its exceptionCaught in
/// `events`, as in "own exceptionCaught Boom". `embedded.advanceTimeBy` moves the clock.
struct MyTimersFixture : ProbeFixture {
    struct Owner final : Probe {
        Owner(Journal& journal, ContextHandle& handle)
            : Probe{journal, "own", "exceptionCaught"}, kept{&handle} {}
        void handlerAdded(ChannelHandlerContext& own) override { *kept = own.handle(); }
        ContextHandle* kept;
    };

    MyTimersFixture() {
        embedded.pipeline().addLast("own", std::make_shared<Owner>(events, ctx));
        embedded.pipeline().addLast("next", lastProbe("next", "exceptionCaught"));
    }

    ContextHandle ctx;
    EmbeddedChannel embedded;
};

// lab: begin tests
TEST_CASE_FIXTURE(MyTimersFixture, "every timer ends with the handler, however many there are") {
    std::vector<Future<void>> timers{ctx->scheduleAtFixedRate([] {}, 1s, 1s)};
    embedded.advanceTimeBy(1s);
    for (int i = 0; i < 100; ++i) {
        timers.push_back(ctx->schedule([] {}, 1h));
    }
    embedded.pipeline().remove("own");
    timers.push_back(ctx->schedule([] {}, 1h));
    CHECK(std::ranges::all_of(timers, &Future<void>::isCancelled));
}

TEST_CASE_FIXTURE(MyTimersFixture, "a periodic timer keeps its times, though it throws") {
    ctx->scheduleAtFixedRate([] { throw Boom{}; }, 1s, 5s);
    for (const Duration step : {1s, 5s}) {
        embedded.advanceTimeBy(step);
        CHECK(events.take() == Lines{"own exceptionCaught Boom", "next exceptionCaught Boom"});
    }
}

TEST_CASE_FIXTURE(MyTimersFixture, "a handler that has left does not hear of its timer's throw") {
    const auto leave = [this] {
        embedded.pipeline().remove("own");
        throw Boom{};
    };
    ctx->schedule(leave, 1s);
    embedded.advanceTimeBy(1s);
    CHECK(events.take() == Lines{"next exceptionCaught Boom"});
}

TEST_CASE_FIXTURE(MyTimersFixture, "a mistake is refused at the call") {
    CHECK_THROWS_AS(ctx->schedule(Task{}, 1s), std::invalid_argument);
    auto elsewhere = std::async(std::launch::async, [this] { ctx->schedule([] {}, 1s); });
    CHECK_THROWS_AS(elsewhere.get(), std::logic_error);
}
// lab: end tests

}  // namespace
}  // namespace eddy::testing
