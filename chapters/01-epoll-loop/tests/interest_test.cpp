#include <poll.h>

#include "spy.hpp"

namespace eddy::testing {
namespace {

TEST_SUITE_BEGIN("interest");

TEST_CASE_FIXTURE(SelectorFixture, "a key hears of what it is interested in, and of nothing else") {
    const auto a = add("A", Ops::None);
    a->connection.arrive("x");
    CHECK(ready().empty());
    a->key.setInterestOps(Ops::Read);
    CHECK(ready() == Lines{"A read"});
    a->key.setInterestOps(Ops::Write);
    CHECK(ready() == Lines{"A write"});
    a->key.setInterestOps(Ops::None);
    CHECK(ready().empty());
    a->key.setInterestOps(Ops::Read);
    CHECK(ready() == Lines{"A read"});
}

TEST_CASE_FIXTURE(SelectorFixture, "a reset socket with no interest does not wake the loop") {
    const auto a = add("A", Ops::Read);
    a->key.setInterestOps(Ops::None);
    a->connection.peer.reset();
    REQUIRE(waitFor(a->connection.ours.fd(), POLLHUP));
    CHECK_MESSAGE(kernelEvents() == 0, "epoll reports ERR and HUP even for an empty mask");

    a->key.setInterestOps(Ops::Read);
    CHECK(ready() == Lines{"A read"});
    std::string buffer(1, '\0');
    CHECK(contains(errorFrom([&] { a->connection.ours.read(buffer); }), "reset by peer"));
}

TEST_CASE_FIXTURE(SelectorFixture, "a duplicated socket that is closed in order leaves no trace") {
    const auto a = add("A", Ops::Read);
    const FileDescriptor duplicate{::dup(a->connection.ours.fd())};
    a->connection.arrive("x");
    a->closeNow();
    CHECK(kernelEvents() == 0);
}

TEST_CASE_FIXTURE(SelectorFixture, "an interest that does not change costs no system call") {
    const auto a = add("A", Ops::Read);
    const auto b = add("B", Ops::None);
    const std::size_t before = callCount(Call::EpollCtl);
    a->key.setInterestOps(Ops::Read);
    b->key.setInterestOps(Ops::None);
    CHECK(callCount(Call::EpollCtl) == before);
}

TEST_CASE_FIXTURE(SelectorFixture, "if the kernel refuses a change, the interest stays as it was") {
    const auto a = add("A", Ops::Read);
    const FailingCalls failing{Call::EpollCtl, {ENOMEM}};
    CHECK_THROWS_AS(a->key.setInterestOps(Ops::Write), std::system_error);
    CHECK(toString(a->key.interestOps()) == "read");
}

TEST_CASE_FIXTURE(SelectorFixture, "a cancelled key ignores changes") {
    const auto a = add("A", Ops::Read);
    a->key.cancel();
    a->key.setInterestOps(Ops::Write);
    CHECK_FALSE(a->key.isValid());
    CHECK(kernelEvents() == 0);
}

TEST_CASE_FIXTURE(SelectorFixture, "the kernel has each key under its id's tag") {
    const auto a = add("A", Ops::Read);
    a->key.setInterestOps(Ops::Write);
    const Epoll::Events events = selector.epoll().wait(0s);
    REQUIRE(events.list.size() == 1);
    CHECK(KeyId::fromTag(events.list[0].data.u64) == a->key.id());
}

TEST_CASE_FIXTURE(SelectorFixture,
                  "a key that was never valid, or is cancelled again, harms nobody") {
    SelectionKey never;
    never.setInterestOps(Ops::Read);
    never.cancel();
    CHECK(toString(never.interestOps()) == "none");

    const auto a = add("A", Ops::Write);
    a->key.cancel();
    add("B", Ops::Write);
    a->key.cancel();
    CHECK(selector.keys().size() == 1);
    CHECK(ready() == Lines{"B write"});
}

TEST_CASE_FIXTURE(SelectorFixture,
                  "a cancel that the kernel refuses is logged, and still ends the key") {
    const LogCapture log;
    const auto a = add("A", Ops::Read);
    const FailingCalls failing{Call::EpollCtl, {EBADF}};
    a->key.cancel();
    CHECK_FALSE(a->key.isValid());
    CHECK(log.lines().size() == 1);
}

TEST_CASE_FIXTURE(SelectorFixture, "a cancelled key's attachment lives until it is released") {
    const std::weak_ptr<Spy> weak = add("A", Ops::Read);
    selector.keys().at(0).cancel();
    selector.select(0s);
    CHECK_FALSE(weak.expired());
    selector.releaseCancelled();
    CHECK(weak.expired());
}

TEST_CASE_FIXTURE(SelectorFixture, "an attachment may cancel other keys as it is destroyed") {
    std::vector<std::weak_ptr<Spy>> all;
    all.reserve(20);
    for (int i = 0; i < 20; ++i) {
        all.push_back(add("spy", Ops::Read));
    }
    const auto cancelAll = [this](const void*) {
        for (SelectionKey key : selector.keys()) {
            key.cancel();
        }
    };
    all[0].lock()->whenClosed = [onDestruction = std::shared_ptr<void>{nullptr, cancelAll}] {};
    all[0].lock()->key.cancel();
    all[1].lock()->key.cancel();
    selector.releaseCancelled();
    CHECK(std::ranges::all_of(all, &std::weak_ptr<Spy>::expired));
}

TEST_CASE_FIXTURE(SelectorFixture, "one release follows a chain of destructors to its end") {
    const std::weak_ptr<Spy> last = add("last", Ops::Read);
    SelectionKey next = last.lock()->key;
    for (int i = 0; i < 5; ++i) {
        const auto spy = add("link", Ops::Read);
        const auto cancelNext = [next](const void*) mutable { next.cancel(); };
        spy->whenClosed = [onDestruction = std::shared_ptr<void>{nullptr, cancelNext}] {};
        next = spy->key;
    }
    next.cancel();
    selector.releaseCancelled();
    CHECK(last.expired());
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
