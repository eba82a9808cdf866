#pragma once

#include <eddy/detail/owned.hpp>
#include <eddy/detail/single_thread_event_loop.hpp>

#include "loop_probes.hpp"
#include "testing/sleep_watch.hpp"
#include "testing/test.hpp"

namespace eddy::testing {

using ch02::Hold;
using ch02::resultOf;
using ch02::runOn;

/// Returns once `executor` has made a few whole passes, so that whatever was ready, due or queued
/// has been dealt with.
inline void settle(EventExecutor& executor) {
    for (int pass = 0; pass < 4; ++pass) {
        const auto ended = Promise<void>::unbound();
        executor.executeAfterEventLoopIteration([ended] { ended.trySuccess(); });
        resultOf(ended.future());
    }
}

/// Watches a loop without waking it.
class LoopWatch {
public:
    explicit LoopWatch(SingleThreadEventLoop& loop) : loop_{&loop} {
        runOn(loop, [this] { sleep_.watchThisThread(); });
    }

    /// Waits for the loop to sleep, and returns the timeout in milliseconds, or -1 for none.
    /// If the loop makes more than `passes` passes first, it is spinning, and this returns nothing.
    std::optional<int> awaitSleep(std::uint64_t passes = 100) const {
        const std::uint64_t last = loop_->passCount() + passes;
        std::optional<int> timeout;
        waitUntil("the loop slept or span", [&] {
            timeout = sleep_.sleepingFor();
            return timeout || loop_->passCount() > last;
        });
        return timeout;
    }

private:
    SingleThreadEventLoop* loop_;
    SleepWatch sleep_;
};

/// Whether the loop goes to sleep.
inline bool isQuiet(EventExecutor& loop) {
    return LoopWatch{dynamic_cast<SingleThreadEventLoop&>(loop)}.awaitSleep().has_value();
}

/// How a future stands: "pending", "success", or the class of its cause.
template <typename SomeFuture>
std::string stateOf(const SomeFuture& future) {
    if (!future.isDone()) {
        return "pending";
    }
    return future.isSuccess() ? "success" : kindOf(future.cause());
}

/// The same, once it has completed or patience has run out.
template <typename SomeFuture>
std::string outcomeOf(const SomeFuture& future) {
    future.await(kPatience);
    return stateOf(future);
}

}  // namespace eddy::testing
