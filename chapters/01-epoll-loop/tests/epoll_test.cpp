#include <fcntl.h>

#include <thread>

#include <eddy/detail/epoll.hpp>

#include "testing/sleep_watch.hpp"
#include "testing/test.hpp"

namespace eddy::testing {
namespace {

struct EpollFixture {
    /// The timeout with which `wait(timeout)` goes to sleep, in milliseconds, or -1 for none.
    std::optional<int> sleepOf(Duration timeout) {
        epoll.add(connection.ours.fd(), EPOLLIN, 1);
        const SleepWatch watch;
        std::atomic<bool> returned{false};
        const std::jthread waiter{[&] {
            watch.watchThisThread();
            epoll.wait(timeout);
            returned = true;
        }};
        std::optional<int> sleep;
        waitUntil("it slept or returned",
                  [&] { return returned || (sleep = watch.sleepingFor()); });
        connection.peer.send("x");
        return sleep;
    }

    Connection connection = Connection::open();
    Epoll epoll;
};

TEST_SUITE_BEGIN("epoll");

TEST_CASE_FIXTURE(EpollFixture,
                  "a descriptor is reported with its whole tag while it stays ready") {
    constexpr std::uint64_t kTag = 0x1234'5678'9abc'def0;
    epoll.add(connection.ours.fd(), EPOLLIN, kTag);
    CHECK(epoll.wait(0s).list.empty());
    connection.arrive("x");
    for (int round = 0; round < 2; ++round) {
        const Epoll::Events events = epoll.wait(0s);
        REQUIRE(events.list.size() == 1);
        CHECK(std::uint64_t{events.list[0].data.u64} == kTag);
    }
}

TEST_CASE("one wait reports many descriptors") {
    Epoll epoll;
    std::vector<Connection> connections;
    for (std::uint64_t tag = 0; tag < 64; ++tag) {
        epoll.add(connections.emplace_back(Connection::open()).ours.fd(), EPOLLOUT, tag);
    }
    CHECK(epoll.wait(0s).list.size() == 64);
}

TEST_CASE_FIXTURE(EpollFixture, "a wait for ever has no timeout") {
    CHECK(sleepOf(Epoll::kForever).value_or(0) == -1);
}

TEST_CASE_FIXTURE(EpollFixture, "a timeout is rounded up to whole milliseconds") {
    CHECK(sleepOf(600s + 1ns).value_or(0) == 600'001);
}

TEST_CASE_FIXTURE(EpollFixture, "a timeout of months is the longest that epoll can take") {
    CHECK(sleepOf(24h * 100).value_or(0) == std::numeric_limits<int>::max());
}

TEST_CASE_FIXTURE(EpollFixture, "a timeout that is already past only looks") {
    CHECK_FALSE_MESSAGE(sleepOf(-5s).has_value(), "to epoll, any negative timeout means for ever");
}

TEST_CASE("a set that cannot be made, or a change that is refused, throws") {
    Epoll epoll;
    CHECK_THROWS_AS(epoll.add(-1, EPOLLIN, 0), std::system_error);
    const FailingCalls failing{Call::EpollCreate, {EMFILE}};
    CHECK_THROWS_AS(Epoll{}, std::system_error);
}

TEST_CASE("a set is closed once: when it is replaced, and on exec") {
    Epoll epoll;
    CHECK(::fcntl(epoll.fd(), F_GETFD) == FD_CLOEXEC);
    const std::size_t before = openDescriptors();
    epoll = Epoll{};
    CHECK(openDescriptors() == before);
    CHECK_FALSE(epoll.wait(0s).error);
}

TEST_CASE("a set that other code has closed does not close that number again") {
    std::optional<Epoll> epoll{std::in_place};
    const Connection connection = Connection::open();
    const int number = epoll->fd();
    SUBCASE("the number is someone else's before the wait") {
        ::dup2(connection.ours.fd(), number);
        CHECK(epoll->wait(0s).error.value() == EINVAL);
    }
    SUBCASE("or after it") {
        ::close(number);
        CHECK(epoll->wait(0s).error.value() == EBADF);
        ::dup2(connection.ours.fd(), number);
    }
    const FileDescriptor stranger{number};
    epoll.reset();
    CHECK_MESSAGE(::fcntl(number, F_GETFD) != -1, "the stranger's descriptor was closed");
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
