#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <stdexcept>
#include <utility>

#include <eddy/detail/single_thread_event_loop.hpp>

#include "support/deadline.hpp"

// Ways for a demo or a test to watch and steer a loop from outside.
namespace eddy::ch02 {

/// `future.sync()`, but it throws when patience runs out.
template <typename SomeFuture>
auto resultOf(const SomeFuture& future) {
    return future.sync(support::kPatience);
}

/// Runs `callable` on `executor`, and returns its result.
template <typename Callable>
auto runOn(EventExecutor& executor, Callable callable) {
    return resultOf(executor.submit(std::move(callable)));
}

/// Keeps an executor inside a task, so that work piles up in a known order.
class Hold {
public:
    /// Returns once the executor is held.
    explicit Hold(EventExecutor& executor);

    /// The destructor does this too.
    void release() { release_ = {}; }

private:
    std::promise<void> release_;
};

/// What a loop did over a stretch of time.
struct Activity {
    std::uint64_t passes = 0;
    Duration cpuTime{};
    Duration elapsed{};
};

/// Runs `begin` on the loop, then watches for `length`. The watching itself takes one pass.
Activity watch(
    detail::SingleThreadEventLoop& loop, Duration length, std::function<void()> begin = [] {});

}  // namespace eddy::ch02
