#pragma once

#include <condition_variable>
#include <mutex>

#include <eddy/detail/timed_wait.hpp>
#include <eddy/single_thread_event_executor.hpp>

namespace eddy::detail {

/// Chapter 02's executor with no selector: a thread that runs tasks and timers, and may block.
class DefaultEventExecutor final : public SingleThreadEventExecutor {
public:
    explicit DefaultEventExecutor(ExecutorOptions options)
        : SingleThreadEventExecutor{std::move(options)} {}

private:
    void run() override {
        do {
            sleepUntilNeeded([this](Duration timeout) { return sleep(timeout); });
            runAllTasks(
                Duration::zero());  // in short batches, so that due timers can join the queue
        } while (!closeAllAndConfirmShutdown());
    }

    bool sleep(Delay timeout) {
        std::unique_lock lock{mutex_};
        timedWait(doorbell_, lock, timeout, [this] { return rung_; });
        return std::exchange(rung_, false);
    }

    void wakeUp() noexcept override {
        {
            const std::scoped_lock lock{mutex_};
            rung_ = true;
        }
        doorbell_.notify_one();
    }

    std::mutex mutex_;
    std::condition_variable doorbell_;
    bool rung_ = false;
};

}  // namespace eddy::detail
