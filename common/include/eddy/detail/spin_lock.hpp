#pragma once

#include <atomic>
#include <thread>

namespace eddy::detail {

/// A lock for a few instructions' work. A std::mutex would put whoever finds it taken to sleep, and
/// waking them costs far more than that work.
class SpinLock {
public:
    void lock() noexcept {
        while (taken_.exchange(true, std::memory_order_acquire)) {
            std::this_thread::yield();  // the holder may be waiting for this very core
        }
    }

    void unlock() noexcept { taken_.store(false, std::memory_order_release); }

private:
    std::atomic<bool> taken_{false};
};

}  // namespace eddy::detail
