

#include <fcntl.h>
#include <poll.h>

#include <eddy/detail/event_fd.hpp>
#include <eddy/detail/wakeup_protocol.hpp>

#include "testing/intrusion.hpp"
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

TEST_CASE("a loop that someone has undertaken to wake counts as awake") {
    WakeupProtocol protocol;
    protocol.aboutToSleep(kNever);
    protocol.claimWakeup();
    CHECK(protocol.wakesBy(TimePoint{}));
}

TEST_CASE("a sleep until time zero is still a sleep") {
    WakeupProtocol protocol;
    protocol.aboutToSleep(TimePoint{});
    CHECK_FALSE(protocol.wakesBy(TimePoint::min()));
    CHECK(protocol.claimWakeup());
}

#ifndef EDDY_THREAD_SANITIZER
TEST_CASE("of two submitters that ask at the same moment, exactly one is told to wake the loop") {
    struct Contested : WakeupProtocol, OnOwnPages {};
    const auto protocol = std::make_unique<Contested>();
    protocol->aboutToSleep(kNever);
    std::atomic<int> winners{0};
    {
        const Intrusion rival{*protocol, [&] { winners += protocol->claimWakeup() ? 1 : 0; }};
        winners += protocol->claimWakeup() ? 1 : 0;
    }
    CHECK_MESSAGE(winners.load() == 1, "between a load and a store, another thread can do both");
}
#endif

TEST_CASE("the doorbell is readable from a ring until it is answered, however often it rang") {
    EventFd bell;
    CHECK_FALSE(waitFor(bell.fd(), POLLIN, 0s));
    bell.ring();
    bell.ring();
    CHECK(waitFor(bell.fd(), POLLIN, 0s));
    bell.onReadable();
    CHECK_FALSE(waitFor(bell.fd(), POLLIN, 0s));
}

TEST_CASE("the doorbell never blocks, and is closed on exec") {
    const EventFd bell;
    CHECK((::fcntl(bell.fd(), F_GETFL) & O_NONBLOCK) != 0);
    CHECK(::fcntl(bell.fd(), F_GETFD) == FD_CLOEXEC);
}

TEST_CASE("a doorbell that cannot be made throws") {
    const FailingCalls failing{Call::EventFd, {EMFILE}};
    CHECK_THROWS_AS(EventFd{}, std::system_error);
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
