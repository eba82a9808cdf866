#include <eddy/detail/rebuild_backoff.hpp>

#include "testing/test.hpp"

namespace eddy::testing {
namespace {

/// `ask(5s)` asks for a rebuild, 5 s after the first moment of the test.
struct MyBackoffFixture {
    bool ask(Duration time) { return backoff.allows(TimePoint{1h + time}); }

    RebuildBackoff backoff;
};

// lab: begin tests
TEST_CASE_FIXTURE(MyBackoffFixture,
                  "a long row waits twice as long each time, to the nanosecond, up to 64 s") {
    REQUIRE((ask(0s) && ask(0s)));
    Duration last = 0s;
    Duration wait = 1s;
    for (int rebuild = 3; rebuild < 300; ++rebuild) {
        REQUIRE_FALSE(ask(last + (wait / 2)));
        REQUIRE_FALSE(ask(last + wait - 1ns));
        REQUIRE(ask(last += wait));
        wait = std::min<Duration>(2 * wait, 64s);
    }
}

TEST_CASE_FIXTURE(MyBackoffFixture, "a wait counts from the last rebuild, however late that was") {
    REQUIRE((ask(0s) && ask(0s) && ask(10s)));
    CHECK_FALSE(ask(11s));
}

TEST_CASE_FIXTURE(MyBackoffFixture, "a minute of quiet starts a new row") {
    REQUIRE((ask(0s) && ask(0s) && ask(1s)));
    CHECK((ask(61s) && ask(61s)));
    CHECK_FALSE(ask(61s));
}
// lab: end tests

}  // namespace
}  // namespace eddy::testing
