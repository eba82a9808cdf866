#pragma once

#include <memory>
#include <utility>

#include <eddy/single_thread_event_executor.hpp>

namespace eddy::detail {

/// Says that an executor is still waiting to hear from another thread. While a hook exists, only
/// the timeout can end a shutdown; `giveUp` then runs, in place of the answer that never came.
/// Make and destroy it on the executor's thread.
class ShutdownHook {
public:
    ShutdownHook(SingleThreadEventExecutor& executor, Task giveUp)
        : executor_{&executor}, giveUp_{std::move(giveUp)} {
        executor_->shutdownHooks_.insert(this);
    }

    ShutdownHook(const ShutdownHook&) = delete;
    ShutdownHook& operator=(const ShutdownHook&) = delete;
    ~ShutdownHook() { executor_->shutdownHooks_.erase(this); }

private:
    friend class eddy::SingleThreadEventExecutor;

    void run() { std::exchange(giveUp_, {})(); }  // moved out, since it may destroy the hook

    SingleThreadEventExecutor* executor_;
    Task giveUp_;
};

}  // namespace eddy::detail
