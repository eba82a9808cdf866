#include <fcntl.h>

#include <eddy/detail/rebuild.hpp>

#include "ghost.hpp"
#include "spy.hpp"

namespace eddy::testing {
namespace {

struct RebuildFixture : SelectorFixture {
    Lines sortedPass() {
        Lines lines = pass();
        std::ranges::sort(lines);
        return lines;
    }

    LogCapture log;
    std::shared_ptr<Spy> vital = add("vital", Ops::Read);
};

TEST_SUITE_BEGIN("rebuild");

TEST_CASE_FIXTURE(RebuildFixture, "a rebuild leaves a ghost behind with the old epoll set") {
    ch03::Ghost ghost;
    ghost.haunt(selector);
    REQUIRE(kernelEvents() == 1);
    const std::size_t descriptors = openDescriptors();
    CHECK_MESSAGE(rebuild(selector, vital->key) == 1, "`selector.keys()` includes `vital`");
    CHECK(kernelEvents() == 0);
    CHECK(openDescriptors() == descriptors);
}

TEST_CASE_FIXTURE(RebuildFixture, "every key moves with its own interest and attachment") {
    vital->connection.arrive("x");
    add("reader", Ops::Read)->connection.arrive("x");
    add("writer", Ops::Write);
    add("both", Ops::Read | Ops::Write)->connection.arrive("x");
    CHECK(rebuild(selector, vital->key) == 4);
    CHECK(sortedPass() ==
          Lines{"both read", "both write", "reader read", "vital read", "writer write"});
}

TEST_CASE_FIXTURE(RebuildFixture, "a key with no interest stays out of the new set, and valid") {
    const auto paused = add("paused", Ops::None);
    paused->connection.peer.reset();
    REQUIRE(waitFor(paused->connection.ours.fd(), 0));
    rebuild(selector, vital->key);
    REQUIRE_MESSAGE(kernelEvents() == 0, "epoll reports ERR and HUP even for an empty mask");
    paused->key.setInterestOps(Ops::Read);
    CHECK(pass() == Lines{"paused read"});
}

TEST_CASE_FIXTURE(RebuildFixture, "a key that cannot move is closed, and the others move") {
    const auto a = add("A", Ops::Read);
    const auto broken = add("broken", Ops::Write);
    broken->whenClosed = [&a] { a->key.setInterestOps(Ops::Write); };
    add("C", Ops::Write);
    // Its number now leads to something that epoll will not take.
    const FileDescriptor file{::open("/dev/null", O_RDONLY | O_CLOEXEC)};
    ::dup2(file.number(), broken->connection.ours.fd());

    CHECK(rebuild(selector, vital->key) == 3);
    CHECK_MESSAGE(sortedPass() == (Lines{"A write", "C write", "broken close"}),
                  "its close changes A's interest, which must reach the new set");
    CHECK_MESSAGE(log.count("epoll_ctl") > 0, "the failure is logged");
}

TEST_CASE_FIXTURE(RebuildFixture, "if no new set can be made, the old one stays") {
    add("A", Ops::Write);
    const int before = selector.epoll().fd();
    const FailingCalls failing{Call::EpollCreate, {EMFILE}};
    CHECK_THROWS_AS(rebuild(selector, vital->key), std::system_error);
    CHECK(selector.epoll().fd() == before);
    CHECK(pass() == Lines{"A write"});
}

TEST_CASE_FIXTURE(RebuildFixture, "if the vital key cannot move, the old set stays") {
    vital->connection.arrive("x");
    const FailingCalls failing{Call::EpollCtl, {ENOSPC}};
    CHECK_THROWS_AS(rebuild(selector, vital->key), std::system_error);
    CHECK(pass() == Lines{"vital read"});
}

TEST_CASE_FIXTURE(RebuildFixture, "a rebuild that fails has closed no key") {
    const auto a = add("A", Ops::Write);
    const auto last = add("last", Ops::Read);
    const FailingCalls failing{Call::EpollCtl, {ENOSPC, ENOSPC, ENOSPC}};
    CHECK_THROWS_AS(rebuild(selector, last->key), std::system_error);
    CHECK(pass() == Lines{"A write"});
}

TEST_CASE_FIXTURE(RebuildFixture, "keys that cannot move may close one another") {
    const auto a = add("A", Ops::Write);
    const auto b = add("B", Ops::Write);
    a->whenClosed = [&b] { b->key.cancel(); };
    b->whenClosed = [&a] { a->key.cancel(); };
    const FileDescriptor file{::open("/dev/null", O_RDONLY | O_CLOEXEC)};
    ::dup2(file.number(), a->connection.ours.fd());
    ::dup2(file.number(), b->connection.ours.fd());
    CHECK(rebuild(selector, vital->key) == 1);
    CHECK(pass().size() == 1);
}

TEST_CASE_FIXTURE(RebuildFixture, "a key that was held from before a rebuild works after it") {
    const auto a = add("A", Ops::Read);
    rebuild(selector, vital->key);
    a->key.setInterestOps(Ops::Write);
    CHECK(pass() == Lines{"A write"});
    a->key.cancel();
    CHECK(kernelEvents() == 0);
    CHECK(log.lines().empty());
}

TEST_CASE_FIXTURE(
    RebuildFixture,
    "a close that throws costs no other key, and those that it cancels do not count") {
    const auto broken = add("broken", Ops::Write);
    const auto friendOfIt = add("friend", Ops::Write);
    add("C", Ops::Write);
    broken->whenClosed = [&friendOfIt] {
        friendOfIt->key.cancel();
        throw Boom{};
    };
    const FileDescriptor file{::open("/dev/null", O_RDONLY | O_CLOEXEC)};
    ::dup2(file.number(), broken->connection.ours.fd());
    CHECK(rebuild(selector, vital->key) == 2);
    CHECK(sortedPass() == Lines{"C write", "broken close"});
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
