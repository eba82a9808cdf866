// The executor's thread: how it starts, sleeps and is woken. How it ends is in shutdown.cpp.

#include <algorithm>
#include <thread>

#include <eddy/detail/thread.hpp>
#include <eddy/detail/trace.hpp>
#include <eddy/log.hpp>
#include <eddy/single_thread_event_executor.hpp>

namespace eddy {

SingleThreadEventExecutor::SingleThreadEventExecutor(ExecutorOptions options)
    : EventExecutor{std::move(options)} {}

void SingleThreadEventExecutor::start() {
    if (state() != State::NotStarted) {
        return;
    }
    const std::scoped_lock lock{lifecycleMutex_};
    if (state() == State::NotStarted) {
        termination_.setExecutor(*this);
        thread_ = detail::startThread(name(), [this] { threadMain(); });
        state_ = State::Started;
    }
}

void SingleThreadEventExecutor::threadMain() noexcept {
    claimThread();
    runUntilShutdown();
    terminate();
}

void SingleThreadEventExecutor::runUntilShutdown() noexcept {
    do {
        try {
            run();
            return;
        } catch (...) {
            // Tasks and channels have catch blocks of their own, so this is something like a
            // failed allocation. It may well happen again at once, hence the pause.
            detail::logCurrentException("the loop of " + name());
            std::this_thread::sleep_for(std::chrono::seconds{1});
        }
    } while (!isShuttingDown());
}

// lab: begin sleep
Duration SingleThreadEventExecutor::prepareToSleep() {
    const TimePoint deadline = std::min(nextTimerDeadline(), shutdownDue_);
    wakeups_.aboutToSleep(deadline);
    if (hasTasks()) {
        return Duration::zero();  // it came before we announced the sleep, so nobody will wake us
    }
    return deadline == kNever ? Duration::max() : std::max(deadline - now(), Duration::zero());
}

void SingleThreadEventExecutor::wakeUpBy(TimePoint time) {
    if (!wakeups_.wakesBy(time) && wakeups_.claimWakeup()) {
        EDDY_TRACE("wakeup", {"of", name()});
        wakeUp();
    }
}
// lab: end sleep

}  // namespace eddy
