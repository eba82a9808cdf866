// How an executor's thread ends.

#include <algorithm>
#include <cstdlib>

#include <eddy/detail/trace.hpp>
#include <eddy/log.hpp>
#include <eddy/single_thread_event_executor.hpp>

namespace eddy {

Future<void> SingleThreadEventExecutor::shutdownGracefully(Delay quietPeriod, Delay timeout) {
    if (timeout.length() < quietPeriod.length()) {
        throw std::invalid_argument{"the shutdown timeout is shorter than the quiet period"};
    }
    start();  // an executor that never ran has a quiet period too
    {
        const std::scoped_lock lock{lifecycleMutex_};
        quietPeriod_ = std::min(quietPeriod_, quietPeriod.length());
        hardDeadline_ = std::min(hardDeadline_, timeout.after(now()));
        state_ = std::max(state(), State::ShuttingDown);
    }
    EDDY_TRACE("shutdownGracefully", {"of", name()});
    wakeUp();
    return terminationFuture();
}

bool SingleThreadEventExecutor::closeAllAndConfirmShutdown() {
    if (!isShuttingDown()) {
        return false;
    }
    std::unique_lock lock{lifecycleMutex_};
    const Delay quietPeriod = quietPeriod_;
    const TimePoint hardDeadline = hardDeadline_;
    lock.unlock();

    closeAll();
    cancelTimers();
    runQueuedTasks(hardDeadline);

    if (std::exchange(tasksSeenTaken_, taskQueue().taken()) != taskQueue().taken()) {
        quietSince_ = now();
    }
    const TimePoint quietEnd = hasWorkElsewhere() ? kNever : quietPeriod.after(quietSince_);
    shutdownDue_ = std::min(quietEnd, hardDeadline);
    return now() >= shutdownDue_;
}

void SingleThreadEventExecutor::terminate() {
    {
        const std::scoped_lock lock{lifecycleMutex_};
        taskQueue().close();
        state_ = State::Shutdown;
    }
    finishRemainingWork();
    state_ = State::Terminated;
    EDDY_TRACE("terminated");
    // A thread's mark is used again, and the next to get ours must not look like this executor.
    releaseThread();
    while (taskQueue().poll()) {
    }
    termination_.trySuccess();
}

void SingleThreadEventExecutor::finishRemainingWork() {
    // Every accepted task runs in the first round. Later rounds are for the library's follow-up
    // work, which ends after a few unless a listener keeps retrying something.
    constexpr int kMostRounds = 64;
    for (int round = 0; round < kMostRounds; ++round) {
        closeAll();
        cancelTimers();
        const bool hadTasks = hasTasks();
        runQueuedTasks(kNever);
        cancelWorkElsewhere();
        if (!hadTasks && !hasTasks()) {
            return;
        }
    }
    detail::log(LogLevel::Warning, name() + " ended with follow-up work that kept making more");
}

void SingleThreadEventExecutor::stop() noexcept {
    std::unique_lock lock{lifecycleMutex_};
    if (thread_ && ::pthread_equal(*thread_, ::pthread_self()) != 0) {
        detail::log(LogLevel::Error, name() +
                                         " cannot wait for itself to end: "
                                         "destroy a group from outside its own threads");
        std::abort();
    }
    if (state() == State::NotStarted) {
        taskQueue().close();  // nothing was ever queued, so no thread is needed
        state_ = State::Terminated;
        lock.unlock();
        termination_.trySuccess();
        return;
    }
    lock.unlock();
    shutdownGracefully(Duration::zero());
}

void SingleThreadEventExecutor::join() noexcept {
    if (thread_) {  // after `stop`, nothing changes it
        ::pthread_join(*thread_, nullptr);
    }
}

}  // namespace eddy
