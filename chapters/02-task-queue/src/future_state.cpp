#include <future>
#include <utility>

#include <eddy/detail/future_state.hpp>
#include <eddy/detail/timed_wait.hpp>
#include <eddy/event_executor.hpp>
#include <eddy/log.hpp>

namespace eddy::detail {
namespace {

// A listener may complete another future, whose listener completes another. Past this depth the
// chain goes on as a task, so that it cannot overflow the stack.
constexpr int kMaxListenerDepth = 8;

// With no executor to take a task, a chain this deep is a retry loop that will never end.
constexpr int kRunawayListenerDepth = 64;

thread_local int listenerDepth = 0;

}  // namespace

void FutureState::setExecutor(EventExecutor& executor) {
    const std::scoped_lock lock{mutex_};
    executor_ = executor.weak_from_this();
}

bool FutureState::setCancellable(bool cancellable) {
    const std::scoped_lock lock{mutex_};
    cancellable_ = cancellable;
    return outcome_ != Outcome::Cancelled;
}

bool FutureState::succeed(Value value) {
    return complete(Outcome::Success, std::move(value), nullptr);
}

bool FutureState::fail(std::exception_ptr cause) {
    if (!cause) {
        throw std::invalid_argument{"a promise cannot fail without a cause"};
    }
    return complete(Outcome::Failure, {}, std::move(cause));
}

bool FutureState::cancel() {
    return outcome() == Outcome::Pending &&
           complete(Outcome::Cancelled, {}, std::make_exception_ptr(CancellationException{}));
}

bool FutureState::complete(Outcome outcome, Value value, std::exception_ptr cause) {
    const auto self = shared_from_this();  // a listener may drop the caller's promise
    {
        const std::scoped_lock lock{mutex_};
        if (outcome_ != Outcome::Pending || (outcome == Outcome::Cancelled && !cancellable_)) {
            return false;
        }
        outcome_ = outcome;
        value_ = std::move(value);
        cause_ = std::move(cause);
    }
    completed_.notify_all();
    notifyListeners();
    return true;
}

FutureState::Outcome FutureState::outcome() const noexcept {
    const std::scoped_lock lock{mutex_};
    return outcome_;
}

std::exception_ptr FutureState::cause() const noexcept {
    const std::scoped_lock lock{mutex_};
    return cause_;
}

bool FutureState::await(Delay limit) {
    std::unique_lock lock{mutex_};
    const auto isDone = [this] { return outcome_ != Outcome::Pending; };
    if (const auto executor = executor_.lock(); executor && executor->inEventLoop() && !isDone()) {
        throw BlockingOperationException{};
    }
    return timedWait(completed_, lock, limit, isDone);
}

void FutureState::addListener(Listener listener) {
    {
        const std::scoped_lock lock{mutex_};
        listeners_.push_back(std::move(listener));
    }
    notifyListeners();
}

void FutureState::notifyListeners() {
    std::unique_lock lock{mutex_};
    if (outcome_ == Outcome::Pending || listeners_.empty()) {
        return;
    }
    const std::shared_ptr<EventExecutor> executor = executor_.lock();
    lock.unlock();

    const bool needsTask =
        executor && (!executor->inEventLoop() || listenerDepth >= kMaxListenerDepth);
    if (needsTask &&
        invokeLater(*executor, [self = shared_from_this()] { self->runListeners(); })) {
        return;
    }
    if (listenerDepth < kRunawayListenerDepth) {
        runListeners();
        return;
    }
    log(LogLevel::Error, "dropped a listener: a chain of them goes on after its executor ended");
    lock.lock();
    const std::vector<Listener> dropped = std::exchange(listeners_, {});
    lock.unlock();
}

void FutureState::runListeners() {
    const auto self = shared_from_this();
    std::unique_lock lock{mutex_};
    if (std::exchange(notifying_, true)) {
        return;  // the call that is already running them will get to the new ones, in order
    }
    ++listenerDepth;
    while (!listeners_.empty()) {
        std::vector<Listener> batch = std::exchange(listeners_, {});
        lock.unlock();
        for (Listener& listener : batch) {
            try {
                listener(self);
            } catch (...) {
                logCurrentException("a future's listener");
            }
        }
        batch.clear();  // their destructors must not run under the lock either
        lock.lock();
    }
    --listenerDepth;
    notifying_ = false;
}

PromiseState::~PromiseState() {
    if (future_->outcome() == FutureState::Outcome::Pending) {
        future_->fail(std::make_exception_ptr(std::future_error{std::future_errc::broken_promise}));
    }
}

}  // namespace eddy::detail
