#include <cassert>
#include <utility>

#include <eddy/detail/fiber.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy::detail {

// lab: begin fiber
namespace {

constinit thread_local RunQueue wokenFibers;
constinit thread_local bool givingTurns = false;
constinit thread_local Fiber* runningFiber = nullptr;

}  // namespace

Fiber::Fiber(EventLoop& loop, FramePtr first, OnEnd onEnd)
    : loop_{&loop}, top_{first.release()}, onEnd_{std::move(onEnd)} {}

Fiber::~Fiber() {
    popAll();
    wokenFibers.remove(place_);
}

Fiber* Fiber::current() noexcept {
    return runningFiber;
}

EventLoop& Fiber::loop() const noexcept {
    return *loop_;
}

void Fiber::call(FramePtr callee) noexcept {
    callee->caller = top_;
    top_ = callee.release();
}

void Fiber::wake() noexcept {
    assert(loop_->inEventLoop());
    wokenFibers.push(place_);
    if (std::exchange(givingTurns, true)) {
        return;  // the call that is giving them will get to this one
    }
    while (Fiber* next = wokenFibers.pop()) {
        next->takeTurn();
    }
    givingTurns = false;
}

void Fiber::cancel() noexcept {
    cancelled_ = true;
    wake();
}

void Fiber::takeTurn() {
    const End end = cancelled_ ? End::Cancelled : End::Finished;
    EDDY_TRACE_SPAN("coroutine", {"does", cancelled_ ? "destroy" : "resume"});
    if (cancelled_) {
        popAll();
    } else if (!isEnding(*loop_)) {
        runningFiber = this;
        runUntilItWaits();
        runningFiber = nullptr;
    }
    if (top_ == nullptr && onEnd_) {
        std::exchange(onEnd_, {})(end);  // last, since it may destroy this fiber
    }
}

void Fiber::runUntilItWaits() {
    while (const CoroutineFrame* frame = top_) {
        frame->handle.resume();
        if (frame->handle.done()) {
            pop();
        } else if (top_ == frame) {
            return;  // it has neither ended nor called another
        }
    }
}

void Fiber::pop() noexcept {
    const FramePtr frame{std::exchange(top_, top_->caller)};
}

void Fiber::popAll() noexcept {
    while (top_ != nullptr) {
        pop();
    }
}
// lab: end fiber

}  // namespace eddy::detail
