#pragma once

#include <memory>
#include <mutex>

#include <eddy/event_executor.hpp>

#include "keyspace.hpp"

namespace eddy::ch12 {

/// The one keyspace that every worker shares. Any thread. It must outlive the loops.
class Store {
public:
    /// The keys' time is `start` at first, and goes on at the pace of `clock`. Redis counts from
    /// 1970, and so the default makes a deadline overflow where it does there.
    explicit Store(std::size_t capacity, std::shared_ptr<const Clock> clock = Clock::steady(),
                   Millis start = unixTime())
        : clock_{std::move(clock)}, epoch_{clock_->now() - start}, keys_{capacity} {}

    /// Calls `work(keys)` with no other thread in the keyspace, and with time standing still.
    template <typename Work>
    auto withKeys(Work work) {
        const std::scoped_lock lock{mutex_};
        keys_.setTime(std::chrono::floor<Millis>(clock_->now() - epoch_));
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
    static Millis unixTime() {
        return std::chrono::floor<Millis>(std::chrono::system_clock::now().time_since_epoch());
    }

    const std::shared_ptr<const Clock> clock_;
    const TimePoint epoch_;
    std::mutex mutex_;
    Keyspace keys_;
};

}  // namespace eddy::ch12
