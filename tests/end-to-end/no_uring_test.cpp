// What a user sees where io_uring is forbidden, absent or too old.

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <eddy/uring.hpp>

#include "../uring/skip_if_unavailable.hpp"
#include "server.hpp"

namespace eddy::testing {
namespace {

[[gnu::constructor]] void skipTheRunOnUring() {
    if (isOnUring()) {
        skipIfUnavailable();
    }
}

/// Runs `test` on a thread for which io_uring_setup fails, as a container's policy would have it.
/// The programs that it starts inherit that.
void whereSetUpFails(int error, const std::function<void()>& test) {
    std::async(std::launch::async, [&] {
        std::array<sock_filter, 4> steps{{
            {BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, nr)},
            {BPF_JMP | BPF_JEQ | BPF_K, 0, 1, SYS_io_uring_setup},
            {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | static_cast<unsigned>(error)},
            {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW},
        }};
        const sock_fprog filter{steps.size(), steps.data()};
        REQUIRE(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
        REQUIRE(::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
        test();
    }).get();
}

void checkEitherTransport(const std::string& expected) {
    Server server{Command{{EDDY_BINARY_DIR "/tests/programs/either_transport", "0"}}};
    CHECK(Peer{server.address()}.roundTrip("hello") == "hello");
    CHECK(server.stop() == 0);
    CHECK(contains(server.process().errors(), expected));
}

TEST_CASE("a program that can use either transport takes io_uring where it may") {
    checkEitherTransport(IoUring::isAvailable() ? "on io_uring" : "on epoll");
}

TEST_SUITE_BEGIN("as if without io_uring" * doctest::skip(!IoUring::isAvailable()));
TEST_CASE("the library says why it cannot use io_uring") {
    for (const auto& [error, why] : {std::pair{EPERM, "forbidden here"},
                                     {ENOSYS, "has no io_uring"},
                                     {EINVAL, "older than Linux 6.1"}}) {
        whereSetUpFails(error, [expected = why] {
            CHECK_FALSE(IoUring::isAvailable());
            CHECK(contains(IoUring::unavailabilityCause(), expected));
            CHECK_THROWS_AS(IoUringEventLoopGroup{1}, IoUringUnavailableException);
        });
    }
}

TEST_CASE("the demo and each server say so in one line, and the tests are skipped") {
    whereSetUpFails(EPERM, [] {
        const Process play{demo(16)};
        CHECK(play.wait(kPatience) == 0);
        CHECK(contains(play.output(), "It cannot be shown: io_uring is forbidden here"));

        for (const Command& command :
             {demo(16, {"serve", "--port", "0"}),
              demo(12, {"serve", "--port", "0", "--transport", "uring"}),
              demo(13, {"serve", "--port", "0", "--transport", "uring"})}) {
            const Process server{command};
            CHECK(server.wait(kPatience) == 1);
            CHECK(splitLines(server.errors()).size() == 1);
            CHECK(contains(server.errors(), "io_uring is forbidden here"));
        }
        CHECK(Server{12}.stop() == 0);
        checkEitherTransport("on epoll, since io_uring is forbidden here");
        CHECK(Process{{{EDDY_BINARY_DIR "/tests/test-uring"}}}.wait(kPatience) == 77);
    });
}
TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
