// How a future completes. Its listeners are in future_listeners.cpp.

#include <future>
#include <utility>

#include <eddy/detail/future_state.hpp>
#include <eddy/detail/nesting.hpp>
#include <eddy/detail/timed_wait.hpp>
#include <eddy/event_executor.hpp>

namespace eddy::detail {

FutureState::~FutureState() {
    if (!value_.empty()) {
        runNested([value = std::move(value_)] {});  // it may hold the next future of a long list
    }
}

void FutureState::setExecutor(EventExecutor& executor) {
    const std::scoped_lock lock{mutex_};
    executor_ = executor.weak_from_this();
    dependsOnExecutor_ = true;
}

void FutureState::shareExecutorOf(const FutureState& other) {
    const std::scoped_lock lock{mutex_, other.mutex_};
    executor_ = other.executor_;
    dependsOnExecutor_ = other.dependsOnExecutor_;
}

void FutureState::waitFor(FutureState& source) {
    const std::scoped_lock lock{mutex_};
    source_ = source.weak_from_this();
}

std::shared_ptr<FutureState> FutureState::source() const {
    const std::scoped_lock lock{mutex_};
    return outcome_ == Outcome::Pending ? source_.lock() : nullptr;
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

bool FutureState::failLike(const FutureState& other) {
    if (other.outcome() == Outcome::Cancelled) {
        setCancellable(true);
    }
    return complete(other.outcome(), {}, other.cause());
}

bool FutureState::cancel() {
    const auto self = shared_from_this();  // a listener may drop the caller's future
    // Only the start of a chain is real work, and only it knows whether that can be withdrawn.
    std::shared_ptr<FutureState> start = self;
    while (auto earlier = start->source()) {
        start = std::move(earlier);
    }
    if (!start->cancelItself()) {
        return false;
    }
    failLike(*start);  // the news may still be on its way down the chain
    return true;
}

bool FutureState::cancelItself() {
    return outcome() == Outcome::Pending &&
           complete(Outcome::Cancelled, {}, std::make_exception_ptr(CancellationException{}));
}

bool FutureState::complete(Outcome outcome, Value value, std::exception_ptr cause) {
    const auto self = shared_from_this();  // a listener may drop the caller's promise
    std::unique_lock lock{mutex_};
    if (outcome_ != Outcome::Pending || (outcome == Outcome::Cancelled && !cancellable_)) {
        return false;
    }
    outcome_ = outcome;
    value_ = std::move(value);
    cause_ = std::move(cause);
    if (cause_ && isAfterShutdown()) {
        dependsOnExecutor_ = true;  // it has failed for want of one, and so would a retry
    }
    const bool hasListeners = !listeners_.empty();
    lock.unlock();

    completed_.notify_all();
    if (hasListeners) {
        notifyListeners();
    }
    return true;
}

FutureState::Value& FutureState::claimValue() {
    if (valueClaimed_.exchange(true)) {
        throw std::logic_error{"the future's value cannot be copied, and has been taken already"};
    }
    return value_;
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
    // What this thread has put off may be just what it is about to wait for.
    while (nestingDepth() > 0 && outcome() == Outcome::Pending && runPutOffStep()) {
    }
    std::unique_lock lock{mutex_};
    const auto isDone = [this] { return outcome_ != Outcome::Pending; };
    if (const auto executor = executor_.lock(); executor && executor->inEventLoop() && !isDone()) {
        throw BlockingOperationException{};
    }
    return timedWait(completed_, lock, limit, isDone);
}

PromiseState::~PromiseState() {
    if (future_->outcome() == FutureState::Outcome::Pending) {
        future_->fail(std::make_exception_ptr(std::future_error{std::future_errc::broken_promise}));
    }
}

}  // namespace eddy::detail
