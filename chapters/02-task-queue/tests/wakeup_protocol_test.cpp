#include <sys/mman.h>

#include <csignal>

#include <eddy/detail/wakeup_protocol.hpp>

#include "testing/test.hpp"

namespace eddy::testing {
namespace {

/// Lets a rival claim the wake-up just before the caller's first write. The protocol lies on a page
/// that is read-only, and the rival runs in the handler of the fault. (In gdb, continue past it.)
struct Rival {
    static constexpr std::size_t kSize = sizeof(WakeupProtocol);

    static void onFault(int /*signal*/) {
        ::mprotect(protocol, kSize, PROT_READ | PROT_WRITE);
        won = protocol->claimWakeup();
    }

    /// How many of the two are told to wake the loop.
    static int winners() {
        void* page =
            ::mmap(nullptr, kSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        protocol = ::new (page) WakeupProtocol;
        protocol->aboutToSleep(kNever);

        struct sigaction rival{};
        struct sigaction previous{};
        rival.sa_handler = onFault;
        ::sigaction(SIGSEGV, &rival, &previous);
        ::mprotect(page, kSize, PROT_READ);
        const bool callerWon = protocol->claimWakeup();
        ::sigaction(SIGSEGV, &previous, nullptr);
        ::munmap(page, kSize);
        return (callerWon ? 1 : 0) + (won ? 1 : 0);
    }

    static inline WakeupProtocol* protocol = nullptr;
    static inline std::atomic<bool> won{false};
};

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

#ifndef EDDY_THREAD_SANITIZER  // it holds a lock round each atomic, for which the rival would wait
TEST_CASE("of two submitters that ask at the same moment, exactly one is told to wake the loop") {
    CHECK_MESSAGE(Rival::winners() == 1, "between a load and a store, another thread can do both");
}
#endif

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
