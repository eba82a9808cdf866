#pragma once

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>

#include <eddy/detail/wakeup_protocol.hpp>
#include <eddy/event_executor.hpp>

namespace eddy {

namespace detail {
template <typename Executor>
class Owned;
}  // namespace detail

inline constexpr std::chrono::seconds kDefaultQuietPeriod{2};
inline constexpr std::chrono::seconds kDefaultShutdownTimeout{15};

/// An executor with a thread of its own, which starts with the first task.
/// Any thread may call any public function.
class SingleThreadEventExecutor : public EventExecutor {
public:
    enum class State : std::uint8_t {
        NotStarted,
        Started,
        ShuttingDown,  // channels are closed and timers cancelled, but tasks are still accepted
        Shutdown,      // tasks are refused; those accepted earlier are being finished
        Terminated,
    };

    State state() const noexcept { return state_; }
    bool isShuttingDown() const noexcept final { return state() >= State::ShuttingDown; }

    /// Starts to shut down. Tasks are accepted until none has come for `quietPeriod`, or until
    /// `timeout` has passed. A later call can bring the end nearer, but not put it off.
    /// Returns `terminationFuture()`.
    Future<void> shutdownGracefully(Delay quietPeriod = kDefaultQuietPeriod,
                                    Delay timeout = kDefaultShutdownTimeout);

    /// Completes when the last task has run.
    Future<void> terminationFuture() const noexcept { return termination_.future(); }

protected:
    explicit SingleThreadEventExecutor(ExecutorOptions options);

    /// The thread's work. It returns once `closeAllAndConfirmShutdown` says so.
    virtual void run() = 0;

    /// Ends the thread's current sleep, or else its next one. Any thread.
    virtual void wakeUp() noexcept = 0;

    /// Closes whatever the executor serves besides tasks.
    virtual void closeAll() {}

    /// Calls `sleep(timeout)` and returns its result. The timeout lasts until the next deadline,
    /// and is zero if a task is waiting. A task that comes later brings a `wakeUp`.
    template <typename Sleep>
    auto sleepUntilNeeded(Sleep sleep) {
        const auto result = sleep(prepareToSleep());
        wakeups_.awake();
        return result;
    }

    /// Ends each pass. While shutting down it does one round of that; true means "stop now".
    bool closeAllAndConfirmShutdown();

private:
    template <typename Executor>
    friend class detail::Owned;

    void start() final;
    void wakeUpBy(TimePoint time) final;
    Duration prepareToSleep();

    void threadMain() noexcept;
    void runUntilShutdown() noexcept;
    void finishRemainingWork();
    void terminate();
    void stop() noexcept;
    void join() noexcept;

    std::atomic<State> state_{State::NotStarted};
    detail::WakeupProtocol wakeups_;
    const Promise<void> termination_ = Promise<void>::unbound();

    std::mutex lifecycleMutex_;  // guards changes of state, and these three
    std::optional<pthread_t> thread_;
    Duration quietPeriod_ = Duration::max();
    TimePoint hardDeadline_ = kNever;

    // Only the executor's own thread uses these.
    std::optional<std::size_t> tasksSeenTaken_;
    TimePoint quietSince_;
    TimePoint shutdownDue_ = kNever;
};

}  // namespace eddy
