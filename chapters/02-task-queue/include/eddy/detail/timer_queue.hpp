#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>

#include <eddy/future.hpp>
#include <eddy/task.hpp>

namespace eddy::detail {

/// A task with a deadline.
struct Timer {
    enum class Repeat : std::uint8_t { Never, AtFixedRate, WithFixedDelay };
    using Schedule = std::multimap<TimePoint, std::shared_ptr<Timer>>;

    Task task;
    Promise<void> promise;
    TimePoint deadline;
    Repeat repeat = Repeat::Never;
    Delay period = Duration::zero();

    /// Where it is in the queue, while it is there.
    std::optional<Schedule::iterator> position;
};

/// Timers in order of deadline, and of arrival within one deadline. One thread uses it.
class TimerQueue {
public:
    void add(const std::shared_ptr<Timer>& timer);

    /// Does nothing if the timer is not in the queue.
    void remove(Timer& timer);

    /// Takes out the first timer if it is due at `now`; otherwise returns null.
    std::shared_ptr<Timer> pollDue(TimePoint now);

    /// The first deadline, or kNever.
    TimePoint nextDeadline() const noexcept;

    bool empty() const noexcept { return schedule_.empty(); }

private:
    Timer::Schedule schedule_;
};

}  // namespace eddy::detail
