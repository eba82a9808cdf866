#include <eddy/detail/default_event_executor.hpp>

namespace eddy::detail {

void DefaultEventExecutor::run() {
    do {
        sleepUntilNeeded([this](Duration timeout) { return sleep(timeout); });
        runAllTasks(Duration::zero());  // in short batches, so that due timers can join the queue
    } while (!closeAllAndConfirmShutdown());
}

bool DefaultEventExecutor::sleep(Delay timeout) {
    std::unique_lock lock{mutex_};
    doorbell_.wait_until(lock, timeout.after(std::chrono::steady_clock::now()),
                         [this] { return rung_; });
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
