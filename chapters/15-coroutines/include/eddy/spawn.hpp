#pragma once

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

#include <eddy/coroutine.hpp>

namespace eddy {

namespace detail {

/// Runs `frame` as a fiber of its own. If it finishes, `deliver` must complete `future`.
void spawnFrame(EventLoop& loop, FramePtr frame, FutureState& future, Task deliver);

// GCC warns of its own frame type here, if the lambda was written in an unnamed namespace.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wsubobject-linkage"
#endif

/// The parameter is in this frame, and so outlives the frame that it makes.
template <typename Function>
std::invoke_result_t<Function&> keepAndCall(Function function) {
    co_return co_await function();
}

#pragma GCC diagnostic pop

}  // namespace detail

/// Starts `coroutine` in a task on `loop`. The future has what it returns or throws, and completes
/// after its frame has gone. Throws RejectedExecutionException as `execute` does. Any thread.
///
/// When the loop begins to shut down, the coroutine is destroyed, and then the future is cancelled.
/// If you cancel the future, the coroutine is destroyed on its loop, which may be after `cancel`
/// has returned.
template <typename T>
Future<T> spawn(EventLoop& loop, Coroutine<T> coroutine) {
    const Promise<T> promise{loop};
    const auto result = std::make_shared<detail::CoroutineResult<T>>();
    detail::spawnFrame(
        loop, detail::frameOf(std::move(coroutine), *result), detail::sharedState(promise.future()),
        [promise, result] { detail::completeWith(promise, [&] { return result->take(); }); });
    return promise.future();
}

/// The same for a lambda that returns a Coroutine. It is called on the loop, and is kept with its
/// captures until the coroutine has ended. Any thread.
template <std::invocable Function>
auto spawn(EventLoop& loop, Function function) {
    return spawn(loop, detail::keepAndCall(std::move(function)));
}

/// The loop that the calling coroutine runs on. Throws std::logic_error outside a coroutine.
EventLoop& currentLoop();

/// Awaited, it lets the loop do other work for at least `delay`. Even zero gives the loop's
/// channels a turn. Any thread may make it.
Coroutine<> sleepFor(Delay delay);

}  // namespace eddy
