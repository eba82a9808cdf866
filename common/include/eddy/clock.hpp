#pragma once

#include <atomic>
#include <chrono>
#include <memory>

namespace eddy {

using Duration = std::chrono::nanoseconds;
using TimePoint = std::chrono::time_point<std::chrono::steady_clock, Duration>;

/// The deadline of something that has none.
inline constexpr TimePoint kNever = TimePoint::max();

/// A length of time as an argument: write `5s` or `200ms`. It clamps where std::chrono would
/// overflow, so `hours::max()` means "for ever" and a negative value means zero. Any thread.
class Delay {
public:
    template <typename Rep, typename Period>
    constexpr Delay(std::chrono::duration<Rep, Period> length) noexcept {
        const std::chrono::duration<double, std::nano> roughly = length;
        if (roughly >= Duration::max()) {
            length_ = Duration::max();
        } else if (roughly.count() > 0) {
            length_ = std::chrono::ceil<Duration>(length);
        }
    }

    constexpr Duration length() const noexcept { return length_; }

    /// The time that lies this long after `start`, or kNever if that is out of range.
    constexpr TimePoint after(TimePoint start) const noexcept {
        return start > kNever - length_ ? kNever : start + length_;
    }

private:
    Duration length_{};
};

/// Where an executor reads the time. Any thread.
class Clock {
public:
    virtual ~Clock() = default;
    virtual TimePoint now() const noexcept = 0;

    /// The system's monotonic clock.
    static std::shared_ptr<const Clock> steady();
};

/// A clock for tests, which moves only when told to. Any thread.
///
/// Advancing it wakes nobody: a sleeping loop sees the new time at its next task or event.
class ManualClock final : public Clock {
public:
    TimePoint now() const noexcept override { return TimePoint{Duration{nanos_.load()}}; }
    void advance(Duration step) noexcept { nanos_ += step.count(); }

private:
    std::atomic<Duration::rep> nanos_{0};
};

}  // namespace eddy
