#include <eddy/detail/run_queue.hpp>

namespace eddy::detail {

void RunQueue::push(Place& place) noexcept {
    if (!place.queued_) {
        place.queued_ = true;
        place.before_ = last_;
        place.behind_ = nullptr;
        (last_ != nullptr ? last_->behind_ : first_) = &place;
        last_ = &place;
    }
}

void RunQueue::remove(Place& place) noexcept {
    if (place.queued_) {
        place.queued_ = false;
        (place.before_ != nullptr ? place.before_->behind_ : first_) = place.behind_;
        (place.behind_ != nullptr ? place.behind_->before_ : last_) = place.before_;
    }
}

Fiber* RunQueue::pop() noexcept {
    if (first_ == nullptr) {
        return nullptr;
    }
    Place& oldest = *first_;
    remove(oldest);
    return oldest.fiber_;
}

}  // namespace eddy::detail
