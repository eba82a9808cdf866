// The executor's timers. Only its own thread touches the timer queue, so that needs no lock.

#include <eddy/event_executor.hpp>
#include <eddy/log.hpp>

namespace eddy {

using detail::Timer;

Future<void> EventExecutor::schedule(Task task, Delay delay) {
    return addTimer(std::move(task), delay, Timer::Repeat::Never, Duration::zero());
}

Future<void> EventExecutor::scheduleAtFixedRate(Task task, Delay initialDelay, Delay period) {
    return addTimer(std::move(task), initialDelay, Timer::Repeat::AtFixedRate, period);
}

Future<void> EventExecutor::scheduleWithFixedDelay(Task task, Delay initialDelay, Delay period) {
    return addTimer(std::move(task), initialDelay, Timer::Repeat::WithFixedDelay, period);
}

Future<void> EventExecutor::addTimer(Task task, Delay delay, Timer::Repeat repeat, Delay period) {
    requireCallable(task);
    if (repeat != Timer::Repeat::Never && period.length() == Duration::zero()) {
        throw std::invalid_argument{"a repeating timer needs a period above zero"};
    }
    const Promise<void> promise{*this};
    promise.setCancellable(true);
    const auto timer = std::make_shared<Timer>(
        Timer{std::move(task), promise, delay.after(now()), repeat, period});

    // A cancelled timer leaves at once, and does not hold its task's captures until its deadline.
    promise.future().addListener([this, weak = std::weak_ptr{timer}](const Future<void>&) {
        if (const auto cancelled = weak.lock(); cancelled && inEventLoop()) {
            timers_.remove(*cancelled);
        }
    });

    if (inEventLoop()) {
        requireOpen();
        arm(timer);
    } else {
        enqueue([this, timer] { arm(timer); }, timer->deadline);
    }
    return promise.future();
}

void EventExecutor::arm(const std::shared_ptr<Timer>& timer) {
    if (!timer->promise.future().isDone()) {
        timers_.add(timer);
    }
}

void EventExecutor::queueDueTimers() {
    if (timers_.empty()) {
        return;
    }
    const TimePoint time = now();
    while (auto timer = timers_.pollDue(time)) {
        detail::invokeLater(*this, [this, timer = std::move(timer)] { runTimer(timer); });
    }
}

void EventExecutor::runTimer(const std::shared_ptr<Timer>& timer) {
    const bool repeats = timer->repeat != Timer::Repeat::Never;
    // A one-shot timer that has started can no longer be cancelled; a repeating one always can.
    if (!timer->promise.setCancellable(repeats)) {
        return;
    }
    try {
        timer->task();
    } catch (...) {
        detail::logCurrentException("a timer's task");
        timer->promise.tryFailure(std::current_exception());
        return;
    }
    if (repeats) {
        const bool fixedRate = timer->repeat == Timer::Repeat::AtFixedRate;
        timer->deadline = timer->period.after(fixedRate ? timer->deadline : now());
        arm(timer);
    } else {
        timer->promise.trySuccess();
    }
}

void EventExecutor::cancelTimers() {
    // Take them all out first: a listener that hears of the cancellation may set a new timer.
    std::vector<std::shared_ptr<Timer>> all;
    while (auto timer = timers_.pollDue(kNever)) {
        all.push_back(std::move(timer));
    }
    for (const auto& timer : all) {
        timer->promise.future().cancel();
    }
}

}  // namespace eddy
