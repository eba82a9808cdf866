#pragma once

#include <memory>
#include <mutex>

#include <eddy/event_executor.hpp>

#include "keyspace.hpp"

namespace eddy::ch12 {

/// The one keyspace that every worker shares. Any thread. It must outlive the loops.
class Store {
public:
    explicit Store(std::size_t capacity, std::shared_ptr<const Clock> clock = Clock::steady())
        : clock_{std::move(clock)}, keys_{capacity} {}

    /// Calls `work(keys)` with no other thread in the keyspace, and with time standing still.
    template <typename Work>
    auto withKeys(Work work) {
        const std::scoped_lock lock{mutex_};
        keys_.setTime(std::chrono::floor<Millis>(clock_->now().time_since_epoch()));
        return work(keys_);
    }

    /// Removes expired keys that nobody asks for, a few at a time so that no client waits long.
    void sweepOn(EventExecutor& executor) {
        constexpr std::size_t kKeysPerSweep = 10'000;
        constexpr Millis kPeriod{100};
        executor.scheduleWithFixedDelay(
            [this] { withKeys([](Keyspace& keys) { keys.removeExpired(kKeysPerSweep); }); },
            kPeriod, kPeriod);
    }

private:
    const std::shared_ptr<const Clock> clock_;
    std::mutex mutex_;
    Keyspace keys_;
};

}  // namespace eddy::ch12
