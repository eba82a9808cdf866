#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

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

    /// Where a listener waits. One that came after the future was complete has no place.
    using ListenerPlace = std::optional<std::list<Listener>::iterator>;

    FutureState() = default;
    FutureState(const FutureState&) = delete;
    FutureState& operator=(const FutureState&) = delete;
    ~FutureState();

    /// Listeners will run on `executor`, and waiting there is refused.
    void setExecutor(EventExecutor& executor);
    void shareExecutorOf(const FutureState& other);

    /// Records that this future is waiting for `source`, which is then what `cancel` withdraws.
    void waitFor(FutureState& source);

    /// Returns false if the future has been cancelled already.
    bool setCancellable(bool cancellable);

    /// Each returns false, and changes nothing, if the future is already complete.
    bool succeed(Value value);
    bool fail(std::exception_ptr cause);
    bool cancel();

    /// Fails, or is cancelled, as `other` was.
    bool failLike(const FutureState& other);

    Outcome outcome() const noexcept;
    std::exception_ptr cause() const noexcept;

    /// Only once the outcome is Success.
    Value& value() noexcept { return value_; }

    /// The same, for a caller that will move from it. Throws std::logic_error the second time.
    Value& claimValue();

    /// Whether the future completed within `limit`.
    bool await(Delay limit);

    ListenerPlace addListener(Listener listener);

    /// Does nothing once the future is complete, since the listener is then on its way.
    void removeListener(const ListenerPlace& place);

private:
    bool complete(Outcome outcome, Value value, std::exception_ptr cause);
    bool cancelItself();
    std::shared_ptr<FutureState> source() const;

    /// Whether the caller is inside a listener of an executor that has shut down.
    static bool isAfterShutdown() noexcept;

    void notifyListeners();
    void runListenersNested(int generation);
    static void runListeners(const std::shared_ptr<FutureState>& self);
    void dropListeners();

    mutable std::mutex mutex_;
    std::condition_variable completed_;
    std::weak_ptr<EventExecutor> executor_;
    std::weak_ptr<FutureState> source_;
    std::list<Listener> listeners_;
    Value value_;
    std::exception_ptr cause_;
    int addedByGeneration_ = 0;
    Outcome outcome_ = Outcome::Pending;
    bool dependsOnExecutor_ = false;  // so a null `executor_` is one that has gone
    bool cancellable_ = false;
    bool notifying_ = false;
    std::atomic<bool> valueClaimed_{false};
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
