#include <eddy/detail/rebuild_backoff.hpp>

#include "testing/test.hpp"

namespace eddy::testing {
namespace {

/// Asks three times a second, from `first` to `last`, and lists the seconds of each yes.
std::string allowedAt(RebuildBackoff& backoff, int first, int last) {
    std::string seconds;
    for (int second = first; second <= last; ++second) {
        for (int ask = 0; ask < 3; ++ask) {
            if (backoff.allows(TimePoint{1h + std::chrono::seconds{second}})) {
                seconds += (seconds.empty() ? "" : " ") + std::to_string(second);
            }
        }
    }
    return seconds;
}

TEST_SUITE_BEGIN("backoff");

TEST_CASE("two rebuilds come at once, and then the wait doubles up to 64 s") {
    INFO("these are the seconds at which a rebuild was allowed");
    RebuildBackoff backoff;
    CHECK(allowedAt(backoff, 0, 300) == "0 0 1 3 7 15 31 63 127 191 255");
}

TEST_CASE("a minute with no request ends the row") {
    INFO("these are the seconds at which a rebuild was allowed");
    RebuildBackoff backoff;
    CHECK(allowedAt(backoff, 0, 10) == "0 0 1 3 7");
    CHECK(allowedAt(backoff, 70, 73) == "70 70 71 73");
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
