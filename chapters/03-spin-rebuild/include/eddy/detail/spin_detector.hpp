#pragma once

#include <cstddef>

#include <eddy/detail/selector.hpp>

namespace eddy::detail {

/// Counts the passes in a row that woke for no reason and did nothing.
class SpinDetector {
public:
    /// A lower threshold turns it off: one or two empty wake-ups in a row are normal.
    static constexpr std::size_t kLeastThreshold = 3;

    explicit SpinDetector(std::size_t threshold) noexcept : threshold_{threshold} {}

    /// Notes one pass. True for the pass that reaches the threshold; the count then starts again.
    bool isSpinning(const Wakeup& wakeup, bool ranTasks) noexcept;

private:
    std::size_t threshold_;
    // lab: begin state
    std::size_t emptyWakeups_ = 0;
    // lab: end state
};

}  // namespace eddy::detail
