#include <cassert>
#include <vector>

#include <eddy/detail/dispatch.hpp>
#include <eddy/detail/single_thread_event_loop.hpp>

namespace eddy::detail {

SingleThreadEventLoop::SingleThreadEventLoop(ExecutorOptions options, SelectStrategy strategy)
    : SingleThreadEventExecutor{std::move(options)},
      strategy_{std::move(strategy)},
      doorbellKey_{selector_.registerKey(doorbell_->fd(), doorbell_)} {
    if (!strategy_) {
        throw std::invalid_argument{name() + " was given an empty select strategy"};
    }
    doorbellKey_.setInterestOps(Ops::Read);
}

Selector& SingleThreadEventLoop::selector() noexcept {
    assert(inEventLoop());
    return selector_;
}

Wakeup SingleThreadEventLoop::select() {
    selector_.releaseCancelled();  // the last pass has ended, so none of its callbacks is running
    passes_.store(passCount() + 1, std::memory_order_relaxed);

    const auto selectFor = [this](Duration timeout) { return selector_.select(timeout); };
    const bool block = strategy_(hasTasks()) == SelectAction::Block;
    return answerDoorbell(block ? sleepUntilNeeded(selectFor) : selectFor(Duration::zero()));
}

Wakeup SingleThreadEventLoop::answerDoorbell(Wakeup wakeup) {
    // The doorbell is not I/O. Left among the keys, it would earn the tasks a budget.
    std::vector<SelectedKey>& keys = selector_.selectedKeys();
    if (std::erase_if(keys, [this](const SelectedKey& k) { return k.key == doorbellKey_; }) == 0) {
        return wakeup;
    }
    doorbell_->onReadable();
    return keys.empty() ? Wakeup{Wakeup::Reason::Interrupted} : wakeup;
}

Duration SingleThreadEventLoop::processSelectedKeys() {
    const TimePoint start = now();
    dispatchSelectedKeys(selector_);
    return now() - start;
}

void SingleThreadEventLoop::wakeUp() noexcept {
    doorbell_->ring();
}

void SingleThreadEventLoop::closeAll() {
    for (const SelectionKey& key : selector_.keys()) {
        if (key != doorbellKey_) {
            closeKey(key);
        }
    }
    selector_.releaseCancelled();
}

}  // namespace eddy::detail
