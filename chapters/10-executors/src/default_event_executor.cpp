#include <eddy/detail/default_event_executor.hpp>
#include <eddy/detail/timed_wait.hpp>

namespace eddy::detail {

void DefaultEventExecutor::run() {
    do {
        sleepUntilNeeded([this](Duration timeout) { return sleep(timeout); });
        runAllTasks(Duration::zero());  // in short batches, so that due timers can join the queue
    } while (!closeAllAndConfirmShutdown());
}

bool DefaultEventExecutor::sleep(Delay timeout) {
    std::unique_lock lock{mutex_};
    timedWait(doorbell_, lock, timeout, [this] { return rung_; });
    return std::exchange(rung_, false);
}

void DefaultEventExecutor::wakeUp() noexcept {
    {
        const std::scoped_lock lock{mutex_};
        rung_ = true;
    }
    doorbell_.notify_one();
}

}  // namespace eddy::detail
