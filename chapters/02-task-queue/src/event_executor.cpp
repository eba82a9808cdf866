// The executor's tasks. Its timers are in event_executor_timers.cpp.

#include <algorithm>

#include <eddy/detail/trace.hpp>
#include <eddy/event_executor.hpp>
#include <eddy/log.hpp>

namespace eddy {
namespace {

using Answer = detail::TaskQueue::Answer;
using Refuse = detail::TaskQueue::Refuse;

constexpr std::size_t kLeastQueueCapacity = 16;
constexpr TimePoint kAtOnce = TimePoint::min();

// Reading the clock costs about as much as a small task does, so it is not done after each.
constexpr std::size_t kTasksBetweenChecks = 64;

void safeExecute(Task& task) noexcept {
    try {
        task();
    } catch (...) {
        detail::logCurrentException("a task");
    }
}

}  // namespace

EventExecutor::EventExecutor(ExecutorOptions options)
    : name_{std::move(options.name)},
      clock_{std::move(options.clock)},
      tasks_{std::max(options.maxPendingTasks, kLeastQueueCapacity)} {
    if (!clock_) {
        throw std::invalid_argument{name_ + " was given a null clock"};
    }
}

void EventExecutor::execute(Task task) {
    enqueue(std::move(task), kAtOnce);
}

void EventExecutor::enqueue(Task&& task, TimePoint neededBy) {
    requireCallable(task);
    // A task that could wait must not do so where room is scarce: an idle loop's queue would fill.
    const TimePoint seenBy = tasks_.isBounded() ? kAtOnce : neededBy;
    if (offer(task, Refuse::IfFullOrClosed, seenBy) != Answer::Accepted) {
        requireOpen();
        throw RejectedExecutionException{name_ + " already has " +
                                         std::to_string(tasks_.capacity()) + " tasks waiting"};
    }
}

bool detail::invokeLater(EventExecutor& executor, Task&& task) {
    // The executor's own thread may still finish what it has begun after the queue has closed.
    const Refuse refuse = executor.inEventLoop() ? Refuse::Never : Refuse::IfClosed;
    try {
        return executor.offer(task, refuse, kAtOnce) == Answer::Accepted;
    } catch (const std::system_error&) {  // its thread would not start
        logCurrentException(executor.name());
        return false;
    }
}

bool detail::hasShutDown(const EventExecutor& executor) noexcept {
    return executor.tasks_.isClosed();
}

Answer EventExecutor::offer(Task& task, Refuse refuse, TimePoint neededBy) {
    start();

    const Answer answer = tasks_.offer(task, refuse);
    if (answer == Answer::Accepted && !inEventLoop()) {
        wakeUpBy(neededBy);
    }
    return answer;
}

void EventExecutor::requireCallable(const Task& task) const {
    if (!task) {
        throw std::invalid_argument{name_ + " was given an empty task"};
    }
}

void EventExecutor::requireOpen() const {
    if (tasks_.isClosed()) {
        throw RejectedExecutionException{name_ + " has shut down"};
    }
}

void EventExecutor::executeAfterEventLoopIteration(Task task) {
    requireCallable(task);
    if (inEventLoop()) {
        requireOpen();
        tailTasks_.push_back(std::move(task));
    } else {
        execute(
            [this, task = std::move(task)]() mutable { tailTasks_.push_back(std::move(task)); });
    }
}

// lab: begin pass
bool EventExecutor::runAllTasks(detail::TaskBudget budget) {
    queueDueTimers();
    if (!hasTasks()) {
        return false;
    }
    EDDY_TRACE_SPAN("tasks", {"queued", tasks_.size()},
                    {"budgetNs", budget ? budget->count() : -1});
    const TimePoint deadline = budget ? now() + *budget : kNever;
    for (std::size_t ran = 1; runNextTask(); ++ran) {
        if (ran % kTasksBetweenChecks == 0 && (now() >= deadline || isShuttingDown())) {
            break;
        }
    }
    runTailTasks();
    return true;
}
// lab: end pass

void EventExecutor::runQueuedTasks(TimePoint deadline) {
    const std::size_t queued = tasks_.size();
    for (std::size_t ran = 0; ran < queued; ++ran) {
        if (ran % kTasksBetweenChecks == 0 && now() >= deadline) {
            break;
        }
        runNextTask();
    }
    runTailTasks();
}

bool EventExecutor::runNextTask() {
    Task task = tasks_.poll();
    if (!task) {
        return false;
    }
    EDDY_TRACE_SPAN("task", {"queue", tasks_.id()}, {"number", tasks_.taken()},
                    {"queued", tasks_.size()});
    safeExecute(task);
    return true;
}

void EventExecutor::runTailTasks() {
    // A tail task that adds another means it for the end of the next pass.
    for (Task& task : std::exchange(tailTasks_, {})) {
        EDDY_TRACE_SPAN("tailTask");
        safeExecute(task);
    }
}

void detail::finishBeforeShutdown(EventExecutor& executor, const Future<void>& work) {
    const auto place = executor.workElsewhere_.insert(executor.workElsewhere_.end(), work);
    work.addListener([&executor, place](const Future<void>&) {
        if (executor.inEventLoop()) {  // else it has terminated
            executor.workElsewhere_.erase(place);
        }
    });
}

void EventExecutor::cancelWorkElsewhere() {
    // A copy, since each takes itself out; and again, since a listener may add more.
    while (std::ranges::count_if(std::list{workElsewhere_}, &Future<void>::cancel) > 0) {
    }
}

}  // namespace eddy
