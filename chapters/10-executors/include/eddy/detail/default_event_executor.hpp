#pragma once

#include <condition_variable>
#include <mutex>

#include <eddy/single_thread_event_executor.hpp>

namespace eddy::detail {

/// Chapter 02's executor with no selector: a thread that runs tasks and timers, and may block.
class DefaultEventExecutor final : public SingleThreadEventExecutor {
public:
    explicit DefaultEventExecutor(ExecutorOptions options)
        : SingleThreadEventExecutor{std::move(options)} {}

private:
    void run() override;
    void wakeUp() noexcept override;
    bool sleep(Delay timeout);

    std::mutex mutex_;
    std::condition_variable doorbell_;
    bool rung_ = false;
};

}  // namespace eddy::detail
