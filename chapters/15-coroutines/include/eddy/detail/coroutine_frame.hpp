#pragma once

#include <coroutine>
#include <exception>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>

namespace eddy::detail {

/// What a fiber knows of one call of a coroutine. It is the base of the promise type, so it lies
/// in the memory that the compiler allocates for that call.
struct CoroutineFrame {
    std::coroutine_handle<> handle;
    std::exception_ptr* error = nullptr;  // where to put what it throws
    CoroutineFrame* caller = nullptr;     // the frame that awaits it, if any
};

struct DestroyFrame {
    void operator()(CoroutineFrame* frame) const noexcept;
};

/// To destroy a suspended frame runs the destructors of its locals, and then of its parameters.
using FramePtr = std::unique_ptr<CoroutineFrame, DestroyFrame>;

/// For a destructor: whether it runs because of an exception or a cancel.
bool isBreakingOff() noexcept;

/// What a coroutine returned or threw. Whoever starts it keeps this, so the frame can go first.
template <typename T>
struct CoroutineResult {
    T take() {
        if (error) {
            std::rethrow_exception(error);
        }
        if constexpr (!std::is_void_v<T>) {
            return std::move(*value);
        }
    }

    std::optional<std::conditional_t<std::is_void_v<T>, std::monostate, T>> value;
    std::exception_ptr error;
};

/// The base of all that a Coroutine can await. An awaiter promises two things: it goes on by waking
/// the fiber, never by resuming the handle; and once it is destroyed, it wakes nobody. It is moved
/// only before it has suspended anything.
struct Awaiter {
    /// One that can be ready at once hides this with its own.
    // NOLINTNEXTLINE(readability-convert-member-functions-to-static): it is called on an object
    bool await_ready() const noexcept { return false; }
};

}  // namespace eddy::detail
