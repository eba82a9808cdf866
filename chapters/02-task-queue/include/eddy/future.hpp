#pragma once

#include <concepts>
#include <exception>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include <eddy/detail/future_state.hpp>

namespace eddy {

/// The cause of a future that was cancelled.
class CancellationException : public std::runtime_error {
public:
    CancellationException() : std::runtime_error{"the operation was cancelled"} {}
};

/// Something did not happen in the time that it was given.
class TimeoutException : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A thread waited for work that only it could do.
class BlockingOperationException : public std::logic_error {
public:
    BlockingOperationException()
        : std::logic_error{
              "waiting for a future on its own executor would never end; "
              "add a listener instead"} {}
};

template <typename T>
class Promise;

/// The result of work that may not have finished yet. Copies share it. Any thread.
template <typename T>
class Future {
public:
    bool isDone() const { return state().outcome() != Outcome::Pending; }
    bool isSuccess() const { return state().outcome() == Outcome::Success; }
    bool isCancelled() const { return state().outcome() == Outcome::Cancelled; }

    /// Why it failed or that it was cancelled; otherwise null.
    std::exception_ptr cause() const { return state().cause(); }

    /// Withdraws a timer or a connect that has not finished, or a promise of your own that is
    /// cancellable. Returns whether it did.
    bool cancel() const { return state().cancel(); }

    /// Blocks until it is done or `limit` has passed, and says whether it is done.
    /// On the future's own executor it throws BlockingOperationException rather than block.
    bool await(Delay limit = Duration::max()) const { return state().await(limit); }

    /// Awaits, then returns the value or throws the cause. A move-only value is given up once.
    /// After `limit` it throws TimeoutException, and the work goes on.
    T sync(Delay limit = Duration::max()) const {
        if (!await(limit)) {
            throw TimeoutException{"gave up waiting for a future"};
        }
        if (const std::exception_ptr error = cause()) {
            std::rethrow_exception(error);
        }
        if constexpr (std::copy_constructible<T>) {
            return state().value().template get<T>();
        } else if constexpr (!std::is_void_v<T>) {
            return std::move(state().value().template get<T>());
        }
    }

    /// Calls `listener(future)` once it is done, after the listeners added before it, on the
    /// future's executor. If that has terminated, the thread that notices makes the call.
    /// On the executor it may run at once: inside this call, or the one that completes the promise.
    template <std::invocable<const Future&> Listener>
    void addListener(Listener listener) const {
        state().addListener([listener = std::move(listener)](const auto& state) mutable {
            const Future done{state};
            listener(done);
        });
    }

private:
    friend class Promise<T>;
    using Outcome = detail::FutureState::Outcome;

    explicit Future(std::shared_ptr<detail::FutureState> state) noexcept
        : state_{std::move(state)} {}

    detail::FutureState& state() const {
        if (!state_) {
            throw std::logic_error{"a void promise has no future"};
        }
        return *state_;
    }

    std::shared_ptr<detail::FutureState> state_;
};

/// The end of a future that completes it. Copies share it. Any thread.
///
/// If the last copy goes while the future is pending, the future fails with std::future_error.
template <typename T>
class Promise {
public:
    /// The void promise, for when nobody is interested. It costs nothing and has no future.
    Promise() noexcept
        requires std::is_void_v<T>
    = default;

    /// A promise whose listeners run on `executor`.
    explicit Promise(EventExecutor& executor) : Promise{unbound()} { setExecutor(executor); }

    /// A promise whose listeners run on the thread that completes it, until `setExecutor`.
    static Promise unbound() { return Promise{std::make_shared<detail::PromiseState>()}; }

    bool isVoid() const noexcept { return state_ == nullptr; }
    Future<T> future() const noexcept { return Future<T>{isVoid() ? nullptr : state_->future()}; }

    void setExecutor(EventExecutor& executor) const { future().state().setExecutor(executor); }

    /// Allows or forbids `Future::cancel`, which is forbidden at first. Returns false if the
    /// future has been cancelled already, in which case the work should not start.
    bool setCancellable(bool cancellable) const {
        return isVoid() || state_->future()->setCancellable(cancellable);
    }

    /// These return false if the promise is void or was already complete.
    bool trySuccess() const
        requires std::is_void_v<T>
    {
        return !isVoid() && state_->future()->succeed({});
    }

    template <std::convertible_to<T> Value = T>
    bool trySuccess(Value&& value) const {
        T converted = std::forward<Value>(value);
        return !isVoid() && state_->future()->succeed({std::in_place, std::move(converted)});
    }

    bool tryFailure(std::exception_ptr cause) const {
        return !isVoid() && state_->future()->fail(std::move(cause));
    }

    template <std::derived_from<std::exception> Exception>
    bool tryFailure(const Exception& cause) const {
        return tryFailure(std::make_exception_ptr(cause));
    }

    /// These throw std::logic_error if the promise was already complete.
    template <typename... Value>
    void setSuccess(Value&&... value) const {
        requireFirst(trySuccess(std::forward<Value>(value)...));
    }

    template <typename Cause>
    void setFailure(const Cause& cause) const {
        requireFirst(tryFailure(cause));
    }

private:
    explicit Promise(std::shared_ptr<detail::PromiseState> state) noexcept
        : state_{std::move(state)} {}

    void requireFirst(bool first) const {
        if (!first && !isVoid()) {
            throw std::logic_error{"the promise is already complete"};
        }
    }

    std::shared_ptr<detail::PromiseState> state_;
};

}  // namespace eddy
