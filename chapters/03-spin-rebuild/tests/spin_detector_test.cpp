#include <map>

#include <eddy/detail/spin_detector.hpp>

#include "testing/test.hpp"

namespace eddy::testing {
namespace {

/// How many empty wake-ups it takes from now to report a spin, or 0 if 2,000 are not enough.
int passesToSpin(SpinDetector& detector) {
    for (int pass = 1; pass <= 2000; ++pass) {
        if (detector.isSpinning({Wakeup::Reason::Nothing}, false)) {
            return pass;
        }
    }
    return 0;
}

TEST_SUITE_BEGIN("count");

TEST_CASE("the 512th empty wake-up in a row is a spin, and the count then starts again") {
    SpinDetector detector{512};
    CHECK(passesToSpin(detector) == 512);
    CHECK(passesToSpin(detector) == 512);
}

TEST_CASE("3 is the least threshold that is on") {
    SpinDetector detector{3};
    CHECK_MESSAGE(passesToSpin(detector) == 3, "0 means that it never reported a spin");
}

TEST_CASE("a task, a key, a deadline or an interrupt starts the count again") {
    using enum Wakeup::Reason;
    const std::map<Wakeup::Reason, std::string> useful{{Nothing, "a task"},
                                                       {Keys, "a key"},
                                                       {Deadline, "a deadline"},
                                                       {Interrupted, "an interrupt"}};
    for (const auto& pass : useful) {
        const Wakeup::Reason reason = pass.first;
        INFO("the third pass has ", pass.second, ", and only empty passes in a row count");
        SpinDetector detector{3};
        detector.isSpinning({Nothing}, false);
        detector.isSpinning({Nothing}, false);
        CHECK_FALSE(detector.isSpinning({reason}, /*ranTasks=*/reason == Nothing));
        CHECK(passesToSpin(detector) == 3);
    }
}

TEST_CASE("a threshold below 3 turns the count off") {
    for (const std::size_t threshold : {0U, 1U, 2U}) {
        SpinDetector detector{threshold};
        CHECK(passesToSpin(detector) == 0);
    }
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
