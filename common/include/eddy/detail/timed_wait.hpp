#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>

#include <eddy/clock.hpp>

namespace eddy::detail {

/// Waits until `isReady()`, or for `limit`, and returns `isReady()`.
///
/// Some C++ libraries convert a deadline to the system's clock. A far one then overflows into the
/// past, and the wait spins with the lock held. So no single wait is longer than an hour.
template <typename Predicate>
bool timedWait(std::condition_variable& signal, std::unique_lock<std::mutex>& lock, Delay limit,
               Predicate isReady) {
    const TimePoint deadline = limit.after(std::chrono::steady_clock::now());
    while (!isReady()) {
        const Duration left = deadline - std::chrono::steady_clock::now();
        if (left <= Duration::zero()) {
            return false;
        }
        signal.wait_for(lock, std::min<Duration>(left, std::chrono::hours{1}));
    }
    return true;
}

}  // namespace eddy::detail
