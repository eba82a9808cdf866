#pragma once

#include <atomic>
#include <cstdint>

#include <eddy/clock.hpp>

namespace eddy::detail {

/// Decides who must wake a sleeping loop, so that no wake-up is lost and few are wasted.
class WakeupProtocol {
public:
    /// The loop will sleep until `deadline`, unless it finds a task first.
    void aboutToSleep(TimePoint deadline) noexcept;

    /// The loop is running, and will look at the queue before it sleeps again.
    void awake() noexcept;

    /// Whether the caller must wake the loop. For each sleep, at most one caller is told so.
    bool claimWakeup() noexcept;

    /// Whether the loop will look at the queue by `time` even if nobody wakes it.
    bool wakesBy(TimePoint time) const noexcept;

private:
    // lab: begin state
    //     the loop                      a submitter
    //     1. aboutToSleep(deadline)     1. put the task in the queue
    //     2. look at the queue again    2. if (claimWakeup()) wake the loop
    //     3. sleep, then awake()
    //
    // Each side writes first and reads second, so at least one sees what the other wrote. That
    // holds only if all four steps are sequentially consistent, as std::atomic is by default.
    static constexpr std::int64_t kAwake = -1;

    // kAwake, or the time at which the loop will wake by itself.
    std::atomic<std::int64_t> nextWakeupNanos_{kAwake};
    // lab: end state
};

}  // namespace eddy::detail
