#pragma once

#include <atomic>
#include <cstddef>
#include <limits>
#include <list>
#include <memory>
#include <string>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include <eddy/clock.hpp>
#include <eddy/detail/io_ratio.hpp>
#include <eddy/detail/task_queue.hpp>
#include <eddy/detail/timer_queue.hpp>
#include <eddy/future.hpp>
#include <eddy/task.hpp>

namespace eddy {

struct ExecutorOptions {
    /// The thread's name. A group adds "-0", "-1" and so on.
    std::string name = "executor";
    std::shared_ptr<const Clock> clock = Clock::steady();
    /// `execute` refuses a task while this many are waiting. Anything below 16 counts as 16.
    std::size_t maxPendingTasks = std::numeric_limits<std::size_t>::max();
};

namespace detail {

/// Its address names a thread. Every hop in a pipeline checks that, and to ask for a
/// std::thread::id is a call into the C library.
inline constinit thread_local char threadMark = 0;

/// Queues the library's own follow-up work, which a full queue must not turn away. Returns
/// false, and leaves `task` as it was, if the executor has shut down. Any thread.
bool invokeLater(EventExecutor& executor, Task&& task);

/// Whether `execute` would now be refused for good. Any thread.
bool hasShutDown(const EventExecutor& executor) noexcept;

/// For work that is out of the executor's hands, such as with the kernel or another thread. A
/// shutdown waits for it until the timeout, and then cancels it if it can. The future must be one
/// of this executor's, and only its own thread may call this.
void finishBeforeShutdown(EventExecutor& executor, const Future<void>& work);

}  // namespace detail

/// Runs tasks one at a time, in the order that they came, on one thread.
/// Any thread may call any public function.
class EventExecutor : public std::enable_shared_from_this<EventExecutor> {
public:
    EventExecutor(const EventExecutor&) = delete;
    EventExecutor& operator=(const EventExecutor&) = delete;
    virtual ~EventExecutor() = default;

    /// Whether the caller is on this executor's thread.
    bool inEventLoop() const noexcept {
        return owner_.load(std::memory_order_relaxed) == &detail::threadMark;
    }

    /// Queues `task`, even when called on the executor's own thread. If the task throws, that is
    /// logged. This and the functions below throw RejectedExecutionException when they refuse.
    void execute(Task task);

    /// Like `execute`, with a future for what `callable` returns or throws.
    template <std::invocable Callable>
    auto submit(Callable callable) -> Future<std::decay_t<std::invoke_result_t<Callable&>>>;

    /// Runs `task` once, and not before `delay` has passed. The future can cancel it.
    Future<void> schedule(Task task, Delay delay);

    /// These run `task` until it throws or the future is cancelled. A fixed rate counts from the
    /// last deadline, and so catches up when it is late. A fixed delay counts from the last run's
    /// end.
    Future<void> scheduleAtFixedRate(Task task, Delay initialDelay, Delay period);
    Future<void> scheduleWithFixedDelay(Task task, Delay initialDelay, Delay period);

    /// Fails `promise` with a TimeoutException, unless it is complete by then. If this executor
    /// shuts down first, the cause is a CancellationException.
    template <typename T>
    void failAfter(const Promise<T>& promise, Delay timeout);

    /// Runs `task` at the end of the pass, after the ordinary tasks that the pass has time for.
    void executeAfterEventLoopIteration(Task task);

    virtual bool isShuttingDown() const noexcept = 0;

    std::size_t pendingTasks() const noexcept { return tasks_.size(); }
    TimePoint now() const noexcept { return clock_->now(); }
    const std::string& name() const noexcept { return name_; }

protected:
    explicit EventExecutor(ExecutorOptions options);

    /// Called before each task is queued.
    virtual void start() = 0;

    /// Called after another thread has queued a task that must be seen by `time`.
    virtual void wakeUpBy(TimePoint time) = 0;

    /// Makes the caller's thread this executor's, and then nobody's.
    void claimThread() noexcept { owner_ = &detail::threadMark; }
    void releaseThread() noexcept { owner_ = nullptr; }

    detail::TaskQueue& taskQueue() noexcept { return tasks_; }

    // The rest is for the executor's own thread.

    bool hasTasks() const noexcept { return tasks_.size() > 0 || !tailTasks_.empty(); }
    TimePoint nextTimerDeadline() const noexcept { return timers_.nextDeadline(); }

    /// One pass's tasks: due timers join the queue, the queue runs until it is empty or `budget`
    /// is spent, and the tail tasks run. Returns whether anything ran.
    bool runAllTasks(detail::TaskBudget budget);

    /// Runs the tasks that are queued now, and not those that they add. It stops at `deadline`.
    void runQueuedTasks(TimePoint deadline);

    void cancelTimers();

    bool hasWorkElsewhere() const noexcept { return !workElsewhere_.empty(); }
    void cancelWorkElsewhere();

private:
    friend bool detail::invokeLater(EventExecutor& executor, Task&& task);
    friend bool detail::hasShutDown(const EventExecutor& executor) noexcept;
    friend void detail::finishBeforeShutdown(EventExecutor& executor, const Future<void>& work);

    void enqueue(Task&& task, TimePoint neededBy);
    detail::TaskQueue::Answer offer(Task& task, detail::TaskQueue::Refuse refuse,
                                    TimePoint neededBy);
    void requireCallable(const Task& task) const;
    void requireOpen() const;
    bool runNextTask();
    void runTailTasks();

    Future<void> addTimer(Task task, Delay delay, detail::Timer::Repeat repeat, Delay period);
    void arm(const std::shared_ptr<detail::Timer>& timer);
    void queueDueTimers();
    void runTimer(const std::shared_ptr<detail::Timer>& timer);

    std::atomic<const char*> owner_{nullptr};
    const std::string name_;
    const std::shared_ptr<const Clock> clock_;
    detail::TaskQueue tasks_;
    detail::TimerQueue timers_;
    std::vector<Task> tailTasks_;
    std::list<Future<void>> workElsewhere_;
};

/// An executor that serves channels. Netty's adds only `register`, which here is the channel's
/// business, so this is just the better name for what `Channel::eventLoop` returns.
using EventLoop = EventExecutor;

template <std::invocable Callable>
auto EventExecutor::submit(Callable callable)
    -> Future<std::decay_t<std::invoke_result_t<Callable&>>> {
    using Result = std::decay_t<std::invoke_result_t<Callable&>>;
    const Promise<Result> promise{*this};
    execute([promise, callable = std::move(callable)]() mutable {
        detail::completeWith(promise, callable);
    });
    return promise.future();
}

template <typename T>
void EventExecutor::failAfter(const Promise<T>& promise, Delay timeout) {
    const Future<void> timer = schedule([] {}, timeout);
    promise.future().addListener([timer](const Future<T>&) { timer.cancel(); });
    timer.addListener([promise](const Future<void>& ended) {
        if (ended.isSuccess()) {
            promise.tryFailure(TimeoutException{"it was not done in time"});
        } else {
            promise.tryFailure(ended.cause());
        }
    });
}

}  // namespace eddy
