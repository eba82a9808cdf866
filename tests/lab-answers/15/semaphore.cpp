#include "semaphore.hpp"

#include <optional>

namespace eddy::ch15 {

// lab: begin code
/// One coroutine's place in the queue. The permit is handed to it, and not left on the counter for
/// it to fetch: so nobody can take it first, and it goes on if this is destroyed.
class Semaphore::Turn : public detail::Awaiter {
public:
    explicit Turn(Semaphore& semaphore) noexcept : semaphore_{&semaphore} {}
    Turn(Turn&&) noexcept = default;
    ~Turn() { leaveQueue(); }

    void await_suspend(std::coroutine_handle<> /*suspended*/) {
        fiber_ = detail::Fiber::current();
        place_ = semaphore_->queue_.insert(semaphore_->queue_.end(), this);
    }

    Permit await_resume() noexcept { return std::move(permit_); }

    void grant() noexcept {
        leaveQueue();
        permit_ = Permit{*semaphore_};
        fiber_->wake();
    }

private:
    void leaveQueue() noexcept {
        if (place_) {
            semaphore_->queue_.erase(*place_);
            place_.reset();
        }
    }

    Semaphore* semaphore_;
    detail::Fiber* fiber_ = nullptr;
    std::optional<std::list<Turn*>::iterator> place_;
    Permit permit_;
};

Semaphore::Semaphore(std::size_t permits) : available_{permits} {}

Coroutine<Semaphore::Permit> Semaphore::acquire() {
    if (available_ > 0) {
        --available_;
        co_return Permit{*this};
    }
    co_return co_await Turn{*this};
}

std::size_t Semaphore::available() const noexcept {
    return available_;
}

std::size_t Semaphore::waiting() const noexcept {
    return queue_.size();
}

void Semaphore::release() noexcept {
    if (queue_.empty()) {
        ++available_;
    } else {
        queue_.front()->grant();
    }
}
// lab: end code

}  // namespace eddy::ch15
