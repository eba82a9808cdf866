#include <utility>

#include <eddy/detail/task_queue.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy::detail {
namespace {

std::atomic<std::size_t> lastQueueId{0};

}

TaskQueue::TaskQueue(std::size_t capacity) noexcept : id_{++lastQueueId}, capacity_{capacity} {}

TaskQueue::Answer TaskQueue::offer(Task& task, Refuse refuse) {
    const std::scoped_lock lock{mutex_};
    if (closed_ && refuse != Refuse::Never) {
        return Answer::Closed;
    }
    // The first test spares a queue with no limit from reading the taker's count.
    if (offered_ >= capacity_ && size() >= capacity_ && refuse == Refuse::IfFullOrClosed) {
        return Answer::Full;
    }
    EDDY_TRACE_SPAN("execute", {"queue", id_}, {"number", offered_ + 1}, {"queued", size() + 1});
    incoming_.push_back(std::move(task));
    ++offered_;
    return Answer::Accepted;
}

Task TaskQueue::poll() {
    if (nextInBatch_ == batch_.size()) {
        if (size() == 0) {
            return {};
        }
        takeNextBatch();
    }
    taken_.store(taken() + 1, std::memory_order_release);
    return std::move(batch_[nextInBatch_++]);
}

void TaskQueue::takeNextBatch() {
    constexpr std::size_t kWorthKeeping = 1024;
    if (batch_.capacity() > kWorthKeeping && batch_.size() < batch_.capacity() / 4) {
        batch_ = std::vector<Task>{};  // a burst has passed: give its memory back
    }
    batch_.clear();
    nextInBatch_ = 0;
    const std::scoped_lock lock{mutex_};
    batch_.swap(incoming_);
}

void TaskQueue::close() {
    const std::scoped_lock lock{mutex_};
    closed_ = true;
}

std::size_t TaskQueue::size() const noexcept {
    const std::size_t gone = taken();  // read first, so that it cannot be the larger
    return offered_ - gone;
}

}  // namespace eddy::detail
