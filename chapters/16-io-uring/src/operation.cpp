#include <cassert>

#include <eddy/detail/operation.hpp>

namespace eddy::detail {

// lab: begin operation
bool Operation::isInKernel() const noexcept {
    return running_ || cancel_ == Cancel::Asked;
}

void Operation::started() noexcept {
    assert(!isInKernel());
    running_ = true;
    cancel_ = Cancel::None;
}

void Operation::cancel() {
    if (running_ && cancel_ == Cancel::None) {
        owner_->ring().cancel(*this);
        cancel_ = Cancel::Asked;
    }
}

void Operation::complete(const Completion& completion) {
    if (!completion.answersCancel) {
        running_ = completion.more;
        onResult(completion);
    } else if (completion.result == 0) {
        cancel_ = Cancel::Accepted;
    } else {
        // Not found. It may have ended, or have been between two of the kernel's lists.
        cancel_ = Cancel::None;
        cancel();
    }
}
// lab: end operation

}  // namespace eddy::detail
