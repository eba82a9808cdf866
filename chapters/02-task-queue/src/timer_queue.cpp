#include <utility>

#include <eddy/detail/timer_queue.hpp>

namespace eddy::detail {

void TimerQueue::add(const std::shared_ptr<Timer>& timer) {
    // A multimap puts a new entry after those with an equal key.
    timer->position = schedule_.emplace(timer->deadline, timer);
}

void TimerQueue::remove(Timer& timer) {
    if (const auto position = std::exchange(timer.position, std::nullopt)) {
        schedule_.erase(*position);
    }
}

std::shared_ptr<Timer> TimerQueue::pollDue(TimePoint now) {
    if (empty() || nextDeadline() > now) {
        return nullptr;
    }
    std::shared_ptr<Timer> timer = schedule_.begin()->second;
    remove(*timer);
    return timer;
}

TimePoint TimerQueue::nextDeadline() const noexcept {
    return empty() ? kNever : schedule_.begin()->first;
}

}  // namespace eddy::detail
