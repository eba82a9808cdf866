#pragma once

#include <cstdint>

#include <eddy/detail/coroutine_frame.hpp>
#include <eddy/detail/run_queue.hpp>
#include <eddy/event_executor.hpp>

namespace eddy::detail {

/// A stack of coroutine frames, each of which awaits the next, and the loop that they run on.
/// It owns the frames. No fiber ever runs inside another. Its loop only.
class Fiber {
public:
    enum class End : std::uint8_t { Finished, Cancelled };

    /// Called once, when every frame has gone. It may destroy any fiber, even this one, and must
    /// not throw.
    using OnEnd = UniqueFunction<End>;

    /// Nothing runs until the first `wake`.
    Fiber(EventLoop& loop, FramePtr first, OnEnd onEnd);

    Fiber(const Fiber&) = delete;
    Fiber& operator=(const Fiber&) = delete;

    /// Destroys its frames, innermost first, and does not call `onEnd`. It must not be running.
    /// Outside a turn or an `onEnd`, whatever their destructors wake runs at once: use `cancel`.
    ~Fiber();

    /// The one that is running on this thread, or null.
    static Fiber* current() noexcept;

    EventLoop& loop() const noexcept;

    /// For the running fiber, whose top frame is suspending: `callee` runs next, and that frame
    /// goes on when it has ended.
    void call(FramePtr callee) noexcept;

    /// Gives it a turn, in which it runs until it waits or ends. That is at once, unless this call
    /// comes from within some fiber's turn. A loop that `isEnding` gives no more turns.
    void wake() noexcept;

    /// Like `wake`, but the turn destroys its frames, innermost first, even in a shutdown.
    void cancel() noexcept;

private:
    // lab: begin state
    void takeTurn();
    void runUntilItWaits();
    void pop() noexcept;
    void popAll() noexcept;

    EventLoop* loop_;
    CoroutineFrame* top_;
    OnEnd onEnd_;
    RunQueue::Place place_{*this};
    bool cancelled_ = false;
    // lab: end state
};

/// Whether `loop` has begun to shut down, or has finished.
inline bool isEnding(const EventLoop& loop) noexcept {
    return loop.isShuttingDown() || hasShutDown(loop);
}

}  // namespace eddy::detail
