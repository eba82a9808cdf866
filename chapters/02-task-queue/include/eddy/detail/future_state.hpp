#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <vector>

#include <eddy/clock.hpp>
#include <eddy/detail/box.hpp>
#include <eddy/detail/unique_function.hpp>

namespace eddy {
class EventExecutor;
}

namespace eddy::detail {

/// What a promise and its futures share. It knows nothing of the value's type. Any thread.
class FutureState : public std::enable_shared_from_this<FutureState> {
public:
    enum class Outcome : std::uint8_t { Pending, Success, Failure, Cancelled };
    using Value = Box<sizeof(void*)>;
    using Listener = UniqueFunction<const std::shared_ptr<FutureState>&>;

    /// Listeners will run on `executor`, and waiting there is refused.
    void setExecutor(EventExecutor& executor);

    /// Returns false if the future has been cancelled already.
    bool setCancellable(bool cancellable);

    /// Each returns false, and changes nothing, if the future is already complete.
    bool succeed(Value value);
    bool fail(std::exception_ptr cause);
    bool cancel();

    Outcome outcome() const noexcept;
    std::exception_ptr cause() const noexcept;

    /// Only once the outcome is Success.
    Value& value() noexcept { return value_; }

    /// Whether the future completed within `limit`.
    bool await(Delay limit);

    void addListener(Listener listener);

private:
    bool complete(Outcome outcome, Value value, std::exception_ptr cause);
    void notifyListeners();
    void runListeners();

    mutable std::mutex mutex_;
    std::condition_variable completed_;
    std::weak_ptr<EventExecutor> executor_;
    std::vector<Listener> listeners_;
    Value value_;
    std::exception_ptr cause_;
    Outcome outcome_ = Outcome::Pending;
    bool cancellable_ = false;
    bool notifying_ = false;
};

/// The writing end of a FutureState. If it goes while the future is pending, nothing can complete
/// the future any more, so it fails it.
class PromiseState {
public:
    PromiseState() = default;
    PromiseState(const PromiseState&) = delete;
    PromiseState& operator=(const PromiseState&) = delete;
    ~PromiseState();

    const std::shared_ptr<FutureState>& future() const noexcept { return future_; }

private:
    std::shared_ptr<FutureState> future_ = std::make_shared<FutureState>();
};

}  // namespace eddy::detail
