#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include <eddy/detail/event_fd.hpp>
#include <eddy/detail/selector.hpp>
#include <eddy/select_strategy.hpp>
#include <eddy/single_thread_event_executor.hpp>

namespace eddy::detail {

/// An executor that sleeps in a selector. It has the steps of a pass; `run` puts them in order.
class SingleThreadEventLoop : public SingleThreadEventExecutor {
public:
    /// For the library's transports. The loop's thread only.
    Selector& selector() noexcept;

    /// How many passes have begun. It stands still while the loop sleeps. Any thread.
    std::uint64_t passCount() const noexcept { return passes_.load(std::memory_order_relaxed); }

protected:
    SingleThreadEventLoop(ExecutorOptions options, SelectStrategy strategy);

    /// Begins a pass, in the way that the strategy chooses.
    Wakeup select();

    /// Dispatches the ready keys, and returns how long that took.
    Duration processSelectedKeys();

    /// The doorbell's key, without which the loop could not be woken.
    const SelectionKey& doorbellKey() const noexcept { return doorbellKey_; }

private:
    void wakeUp() noexcept final;
    void closeAll() final;
    Wakeup answerDoorbell(Wakeup wakeup);

    Selector selector_;
    SelectStrategy strategy_;
    const std::shared_ptr<EventFd> doorbell_ = std::make_shared<EventFd>();
    SelectionKey doorbellKey_;
    std::atomic<std::uint64_t> passes_{0};
};

}  // namespace eddy::detail
