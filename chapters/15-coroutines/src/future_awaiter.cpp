#include <eddy/detail/future_awaiter.hpp>

namespace eddy::detail {

// lab: begin waiting
FutureWait::FutureWait(FutureState& future, IfAbandoned ifAbandoned)
    : future_{future.shared_from_this()}, ifAbandoned_{ifAbandoned} {}

bool FutureWait::await_ready() const noexcept {
    return future_->outcome() != FutureState::Outcome::Pending;
}

void FutureWait::await_suspend(std::coroutine_handle<> /*suspended*/) {
    Fiber& fiber = *Fiber::current();
    waiting_ = std::make_shared<Fiber*>(&fiber);
    const auto wake = [waiting = std::weak_ptr{waiting_}] {
        if (const auto stillWaiting = waiting.lock()) {
            (*stillWaiting)->wake();
        }
    };
    listener_ = future_->addListener([loop = fiber.loop().shared_from_this(), wake](const auto&) {
        if (loop->inEventLoop()) {
            wake();
        } else {
            invokeLater(*loop, wake);  // if the loop refuses, its shutdown destroys the fiber
        }
    });
}

FutureWait::~FutureWait() {
    if (waiting_) {
        waiting_.reset();
        future_->removeListener(listener_);
        if (ifAbandoned_ == IfAbandoned::Cancel) {
            future_->cancel();  // which does nothing if it is done
        }
    }
}
// lab: end waiting

}  // namespace eddy::detail
