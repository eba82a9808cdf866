#pragma once

#include <atomic>
#include <optional>

#include <eddy/clock.hpp>

namespace eddy::detail {

/// How long a pass may run tasks. Zero is a real budget, the smallest; no value means no limit.
using TaskBudget = std::optional<Duration>;

/// The share of a busy loop's time, in per cent, that I/O should get. Any thread.
class IoRatio {
public:
    explicit IoRatio(int percent) { set(percent); }

    /// Throws std::invalid_argument unless `percent` is from 1 to 100.
    void set(int percent);
    int percent() const noexcept { return percent_.load(std::memory_order_relaxed); }

    /// The budget for a pass that spent `ioTime` on its keys.
    TaskBudget taskBudget(Duration ioTime) const noexcept;

private:
    std::atomic<int> percent_{0};
};

}  // namespace eddy::detail
