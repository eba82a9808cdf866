#include <eddy/detail/thread.hpp>

#include "testing/test.hpp"

namespace eddy::testing {
namespace {

TEST_CASE("a stop signal that comes before the wait is not lost") {
    // On a thread of its own, so that the signals stay open to the other cases.
    auto number = std::async(std::launch::async, [] {
        const StopSignal stop;
        ::pthread_kill(::pthread_self(), SIGINT);
        return stop.wait();
    });
    CHECK(number.get() == SIGINT);
}

TEST_CASE("a stop signal that is made too late is refused") {
    std::promise<void> release;
    const pthread_t thread =
        startThread("early", [held = release.get_future().share()] { held.wait_for(kPatience); });
    CHECK(contains(errorFrom([] { StopSignal{}; }), "before any of Eddy's threads"));
    release.set_value();
    ::pthread_join(thread, nullptr);
}

}  // namespace
}  // namespace eddy::testing
