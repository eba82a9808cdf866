#pragma once

#include <concepts>
#include <coroutine>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include <eddy/detail/coroutine_frame.hpp>
#include <eddy/detail/fiber.hpp>
#include <eddy/detail/future_awaiter.hpp>

namespace eddy {

template <typename T>
class Coroutine;

namespace detail {

template <typename T>
class CoroutinePromise;

/// Takes the frame out of `coroutine`, and has it put what it returns or throws in `result`.
template <typename T>
FramePtr frameOf(Coroutine<T> coroutine, CoroutineResult<T>& result);

}  // namespace detail

/// What a function returns if it uses `co_await` or `co_return`: a call that has not begun. It
/// begins when it is awaited or spawned, and then runs on one loop. Until then any one thread may
/// move it or destroy it.
///
/// Inside, `co_await` takes another Coroutine, a Future, or a Conversation's read or write. It
/// gives the value, or throws the cause. A coroutine may be cancelled at any `co_await` that
/// waits. Its frame is then destroyed: destructors run, and nothing is thrown or caught.
///
/// The frame has copies of the parameters, so whatever a reference, a view or `this` refers to
/// must outlive it. So must a lambda, whose captures are not in the frame.
template <typename T = void>
class [[nodiscard]] Coroutine {
public:
    static_assert(!std::is_reference_v<T>, "A Coroutine returns a value, and not a reference");

    using promise_type = detail::CoroutinePromise<T>;

private:
    friend promise_type;
    friend detail::FramePtr detail::frameOf<T>(Coroutine, detail::CoroutineResult<T>&);

    explicit Coroutine(promise_type& promise) noexcept : frame_{&promise} {}

    detail::FramePtr frame_;
};

namespace detail {

/// One coroutine awaits another.
template <typename T>
class CallAwaiter : public Awaiter {
public:
    explicit CallAwaiter(Coroutine<T> callee) noexcept : callee_{std::move(callee)} {}

    void await_suspend(std::coroutine_handle<> /*caller*/) {
        Fiber::current()->call(frameOf(std::move(callee_), result_));
    }
    T await_resume() { return result_.take(); }

private:
    Coroutine<T> callee_;
    CoroutineResult<T> result_;
};

template <typename Work>
decltype(auto) awaiterFor(Work&& work) {
    using Plain = std::remove_cvref_t<Work>;
    constexpr bool kHasName = std::is_lvalue_reference_v<Work>;
    if constexpr (AnyFuture<Plain>) {
        return FutureAwaiter<Plain>{work, kHasName ? IfAbandoned::Keep : IfAbandoned::Cancel};
    } else if constexpr (kHasName) {
        static_assert(!kHasName, "Only a Future can be awaited twice: use std::move");
    } else if constexpr (std::derived_from<Plain, Awaiter>) {
        return std::forward<Work>(work);
    } else {
        static_assert(
            requires { CallAwaiter{std::declval<Plain>()}; },
            "Only a Coroutine, a Future, or a Conversation's read or write can be awaited");
        return CallAwaiter{std::forward<Work>(work)};
    }
}

/// A promise type must have one of these two functions, and cannot have both.
template <typename T>
struct ReturningFrame : CoroutineFrame {
    void return_value(T value) { result->value.emplace(std::move(value)); }

    CoroutineResult<T>* result = nullptr;
};

template <>
struct ReturningFrame<void> : CoroutineFrame {
    void return_void() const noexcept {}

    CoroutineResult<void>* result = nullptr;
};

/// The compiler's calls. The name is the standard's, and has nothing to do with eddy::Promise.
template <typename T>
class CoroutinePromise : public ReturningFrame<T> {
public:
    CoroutinePromise() noexcept {
        this->handle = std::coroutine_handle<CoroutinePromise>::from_promise(*this);
    }

    Coroutine<T> get_return_object() noexcept { return Coroutine<T>{*this}; }
    std::suspend_always initial_suspend() const noexcept { return {}; }
    std::suspend_always final_suspend() const noexcept { return {}; }
    void unhandled_exception() noexcept { *this->error = std::current_exception(); }

    template <typename Work>
    decltype(auto) await_transform(Work&& work) const {
        return awaiterFor(std::forward<Work>(work));
    }
};

template <typename T>
FramePtr frameOf(Coroutine<T> coroutine, CoroutineResult<T>& result) {
    if (!coroutine.frame_) {
        throw std::logic_error{"this Coroutine has been moved from, or has been started already"};
    }
    auto& frame = static_cast<ReturningFrame<T>&>(*coroutine.frame_);
    frame.result = &result;
    frame.error = &result.error;
    return std::move(coroutine.frame_);
}

}  // namespace detail
}  // namespace eddy
