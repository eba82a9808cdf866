#include <poll.h>

#include "spy.hpp"

namespace eddy::testing {
namespace {

TEST_SUITE_BEGIN("select");

TEST_CASE_FIXTURE(SelectorFixture, "each select lists the keys that are ready now") {
    const auto a = add("A", Ops::Read);
    const auto b = add("B", Ops::Read);
    b->connection.arrive("x");
    for (int round = 0; round < 2; ++round) {
        CHECK(selector.select(0s).hasKeys());
        REQUIRE_MESSAGE(selector.selectedKeys().size() == 1, "is the last select's list cleared?");
        CHECK(selector.selectedKeys()[0].key == b->key);
    }
}

TEST_CASE_FIXTURE(SelectorFixture, "a key is ready only for operations that it asked for") {
    const auto a = add("A", Ops::Read);
    a->connection.peer.reset();
    REQUIRE(waitFor(a->connection.ours.fd(), POLLHUP));
    REQUIRE(selector.select(0s).hasKeys());
    CHECK(toString(selector.selectedKeys()[0].readyOps) == "read");
}

TEST_CASE_FIXTURE(SelectorFixture, "an event that matches no live key is not counted") {
    const auto a = add("A", Ops::None);
    a->key.cancel();
    selector.epoll().add(a->connection.ours.fd(), EPOLLOUT, a->key.id().toTag());
    CHECK(selector.select(kPatience).reason == Wakeup::Reason::Nothing);
    CHECK(selector.selectedKeys().empty());
}

TEST_CASE_FIXTURE(SelectorFixture, "a timeout below a millisecond is not cut to zero") {
    const TimePoint start = now();
    CHECK(selector.select(900us).reason == Wakeup::Reason::Deadline);
    CHECK(now() - start >= 900us);
}

TEST_CASE_FIXTURE(SelectorFixture, "a signal interrupts a select, and other errors fail it") {
    const FailingCalls failing{Call::EpollWait, {EINTR, ENOMEM}};
    CHECK(selector.select(0s).reason == Wakeup::Reason::Interrupted);
    CHECK(selector.select(0s).failed());
}

TEST_CASE_FIXTURE(SelectorFixture,
                  "a select that only looks, and finds nothing, has met no deadline") {
    add("A", Ops::Read);
    CHECK(selector.select(0s).reason == Wakeup::Reason::Nothing);
}

TEST_CASE_FIXTURE(SelectorFixture,
                  "a select that fails gives the error, and none of the last keys") {
    add("A", Ops::Write);
    REQUIRE(selector.select(0s).hasKeys());
    const FailingCalls failing{Call::EpollWait, {ENOMEM}};
    CHECK(selector.select(0s).error.value() == ENOMEM);
    CHECK(selector.selectedKeys().empty());
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
