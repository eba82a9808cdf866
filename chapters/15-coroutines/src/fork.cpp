#include <utility>

#include <eddy/detail/fork.hpp>

namespace eddy::detail {

// lab: begin fork
Fork::Fork(std::vector<FramePtr> frames, Until until)
    : frames_{std::move(frames)}, endsAwaited_{until == Until::OneHasEnded ? 1 : frames_.size()} {}

void Fork::await_suspend(std::coroutine_handle<> /*suspended*/) {
    parent_ = Fiber::current();
    for (std::size_t index = 0; index < frames_.size(); ++index) {
        const auto onEnd = [this, index, error = frames_[index]->error](Fiber::End /*end*/) {
            onBranchEnded(index, *error != nullptr);
        };
        // Its turn comes after the parent's, so no branch can end before this loop has.
        branches_.emplace_back(parent_->loop(), std::move(frames_[index]), onEnd).wake();
    }
}

void Fork::onBranchEnded(std::size_t index, bool threw) {
    if (--endsAwaited_ == 0 || threw) {
        last_ = index;
        branches_.clear();  // now: another may be ahead of the parent in the queue
        parent_->wake();
    }
}

std::size_t Fork::await_resume() const noexcept {
    return last_;
}
// lab: end fork

}  // namespace eddy::detail
