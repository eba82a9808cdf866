#include <eddy/detail/wakeup_protocol.hpp>

#include "testing/test.hpp"

namespace eddy::testing {
namespace {

TEST_SUITE_BEGIN("wakeup");

TEST_CASE("nobody needs to wake a loop that is awake") {
    WakeupProtocol protocol;
    CHECK_FALSE(protocol.claimWakeup());
    CHECK(protocol.wakesBy(TimePoint::min()));

    protocol.aboutToSleep(kNever);
    protocol.awake();
    CHECK_FALSE(protocol.claimWakeup());
}

TEST_CASE("for each sleep, only the first submitter is told to wake the loop") {
    WakeupProtocol protocol;
    for (const TimePoint deadline : {kNever, TimePoint{5s}}) {
        protocol.aboutToSleep(deadline);
        CHECK(protocol.claimWakeup());
        CHECK_FALSE_MESSAGE(protocol.claimWakeup(), "a claim must also mark the loop as awake");
    }
}

TEST_CASE("a sleeping loop wakes by its own deadline, and not before") {
    WakeupProtocol protocol;
    protocol.aboutToSleep(TimePoint{5s});
    CHECK(protocol.wakesBy(TimePoint{6s}));
    CHECK(protocol.wakesBy(TimePoint{5s}));
    CHECK_FALSE(protocol.wakesBy(TimePoint{4s}));
    CHECK(protocol.claimWakeup());
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
