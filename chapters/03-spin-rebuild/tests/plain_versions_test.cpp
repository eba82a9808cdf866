// What one would write first, each beside the input that breaks it. The lesson quotes both.

#include <eddy/detail/spin_detector.hpp>

#include "spy.hpp"

namespace eddy::testing::plain {
namespace {

struct PlainDetector {
    bool isSpinning(const Wakeup& wakeup, bool ranTasks) {
        idlePasses = wakeup.hasKeys() || ranTasks ? 0 : idlePasses + 1;
        return idlePasses >= 512;
    }

    std::size_t idlePasses = 0;
};

TEST_CASE("a plain detector takes a loop that sleeps well for one that spins") {
    const auto alarmsIn512Sleeps = [](auto detector) {
        int alarms = 0;
        for (int pass = 0; pass < 512; ++pass) {
            alarms += detector.isSpinning({Wakeup::Reason::Interrupted}, false) ? 1 : 0;
        }
        return alarms;
    };
    CHECK(alarmsIn512Sleeps(PlainDetector{}) == 1);
    CHECK(alarmsIn512Sleeps(SpinDetector{512}) == 0);
}

void rebuildInPlace(Selector& selector) {
    selector.epoll() = Epoll{};
    for (const SelectionKey& key : selector.keys()) {
        selector.epoll().add(key.fd(), toEpollMask(key.interestOps()), key.id().toTag());
    }
}

TEST_CASE_FIXTURE(SelectorFixture, "a plain rebuild that fails half way leaves keys deaf") {
    add("A", Ops::Write);
    add("B", Ops::Write);
    add("C", Ops::Write);
    const FailingCalls failing{Call::EpollCtl, {0, ENOSPC}};  // the second call fails
    CHECK_THROWS_AS(rebuildInPlace(selector), std::system_error);
    CHECK(pass() == Lines{"A write"});
    CHECK(selector.keys().size() == 3);  // B and C are open, and will never be called again
}

}  // namespace
}  // namespace eddy::testing::plain
