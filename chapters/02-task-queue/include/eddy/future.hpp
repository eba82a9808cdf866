#pragma once

#include <concepts>
#include <exception>
#include <functional>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include <eddy/detail/copyable.hpp>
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
class Future;

template <typename T>
class Promise;

namespace detail {

template <typename T>
FutureState& sharedState(const Future<T>& future);

template <typename T>
std::type_identity<T> valueTypeOf(const Future<T>* future);

/// A Future, or a class that is derived from one.
template <typename Type>
concept AnyFuture = requires(const Type* future) { detail::valueTypeOf(future); };

template <typename Type>
struct Flatten : std::type_identity<Type> {};

template <AnyFuture Type>
struct Flatten<Type> : decltype(detail::valueTypeOf(std::declval<const Type*>())){};

/// `T` for a `Future<T>`, and any other type as it is.
template <typename Type>
using Flattened = Flatten<Type>::type;

}  // namespace detail

/// The result of work that may not have finished yet. Copies share it. Any thread.
///
/// A value that can be copied may be read any number of times. One that cannot goes to its first
/// reader, and a second gets std::logic_error. That includes a container or a plain struct of such
/// values. A class that hides one must say so itself, by declaring its move constructor.
template <typename T>
class Future {
public:
    bool isDone() const { return state().outcome() != Outcome::Pending; }
    bool isSuccess() const { return state().outcome() == Outcome::Success; }
    bool isCancelled() const { return state().outcome() == Outcome::Cancelled; }

    /// Why it failed or that it was cancelled; otherwise null.
    std::exception_ptr cause() const { return state().cause(); }

    /// Withdraws a timer or a connect that has not finished, or a promise of your own that is
    /// cancellable. Returns whether it did. On the result of `then`, it withdraws whichever of
    /// those the chain is waiting for.
    bool cancel() const { return state().cancel(); }

    /// Blocks until it is done or `limit` has passed, and says whether it is done.
    /// On the future's own executor it throws BlockingOperationException rather than block.
    bool await(Delay limit = Duration::max()) const { return state().await(limit); }

    /// Awaits, then returns the value or throws the cause.
    /// After `limit` it throws TimeoutException, and the work goes on.
    T sync(Delay limit = Duration::max()) const {
        if (!await(limit)) {
            throw TimeoutException{"gave up waiting for a future"};
        }
        if (const std::exception_ptr error = cause()) {
            std::rethrow_exception(error);
        }
        if constexpr (!std::is_void_v<T>) {
            return value();
        }
    }

    /// Calls `listener(future)` once it is done, after the listeners added before it, on the
    /// future's executor. If that has shut down, the thread that notices makes the call.
    /// On the executor it may run at once: inside this call, or the one that completes the promise.
    template <std::invocable<const Future&> Listener>
    void addListener(Listener listener) const {
        state().addListener([listener = std::move(listener)](const auto& state) mutable {
            const Future done{state};
            listener(done);
        });
    }

    /// Once this has succeeded, calls `function(value)`, or `function()` if there is no value, as
    /// a listener. Returns a future, with the same executor, for what that returns or throws. If
    /// it returns a future, the result is that future's. If this one fails or is cancelled, so is
    /// the result, and `function` is not called.
    template <typename Function>
    auto then(Function function) const;

private:
    friend class Promise<T>;
    friend detail::FutureState& detail::sharedState<T>(const Future& future);
    using Outcome = detail::FutureState::Outcome;

    explicit Future(std::shared_ptr<detail::FutureState> state) noexcept
        : state_{std::move(state)} {}

    detail::FutureState& state() const {
        if (!state_) {
            throw std::logic_error{"a void promise has no future"};
        }
        return *state_;
    }

    /// A `const T&` if it can be copied, and otherwise a `T&&`.
    decltype(auto) value() const {
        if constexpr (detail::canCopy<std::remove_cv_t<T>>()) {
            return std::as_const(state().value().template get<T>());
        } else {
            return std::move(state().claimValue().template get<T>());
        }
    }

    template <typename Function>
    auto passValueTo(Function& function) const {
        if constexpr (std::is_void_v<T>) {
            static_assert(std::invocable<Function&>,
                          "This future has no value, so then's function must take no argument");
            return std::invoke(function);
        } else {
            static_assert(std::invocable<Function&, decltype(value())>,
                          "then's function must take the future's value, as a T or a const T&");
            return std::invoke(function, value());
        }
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

namespace detail {

template <typename T>
FutureState& sharedState(const Future<T>& future) {
    return future.state();
}

/// Completes `promise` with what `work` returns or throws.
template <typename T, typename Work>
void completeWith(const Promise<T>& promise, Work&& work) {
    try {
        if constexpr (std::is_void_v<T>) {
            std::forward<Work>(work)();
            promise.trySuccess();
        } else {
            promise.trySuccess(std::forward<Work>(work)());
        }
    } catch (...) {
        promise.tryFailure(std::current_exception());
    }
}

/// Calls `onSuccess(source)` if `source` succeeds. Anything else ends `next` in the same way.
template <typename T, typename Next, typename OnSuccess>
void link(const Future<T>& source, const Promise<Next>& next, OnSuccess onSuccess) {
    sharedState(next.future()).waitFor(sharedState(source));
    source.addListener([next, onSuccess = std::move(onSuccess)](const Future<T>& done) mutable {
        if (done.isSuccess()) {
            onSuccess(done);
        } else {
            sharedState(next.future()).failLike(sharedState(done));
        }
    });
}

/// Completes `promise` as the future that `work` returns is completed.
template <typename T, typename Work>
void completeAfter(const Promise<T>& promise, Work&& work) {
    try {
        const Future<T> inner = std::forward<Work>(work)();
        detail::link(inner, promise, [promise](const Future<T>& done) {
            detail::completeWith(promise, [&] { return done.sync(); });
        });
    } catch (...) {
        promise.tryFailure(std::current_exception());
    }
}

}  // namespace detail

template <typename T>
template <typename Function>
auto Future<T>::then(Function function) const {
    using Returned = decltype(passValueTo(function));
    const auto next = Promise<detail::Flattened<Returned>>::unbound();
    detail::sharedState(next.future()).shareExecutorOf(state());
    detail::link(*this, next, [next, function = std::move(function)](const Future& done) mutable {
        const auto work = [&] { return done.passValueTo(function); };
        if constexpr (detail::AnyFuture<Returned>) {
            detail::completeAfter(next, work);
        } else {
            detail::completeWith(next, work);
        }
    });
    return next.future();
}

}  // namespace eddy
