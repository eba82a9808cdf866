#include <mutex>

#include <eddy/detail/task_queue.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy::detail {
namespace {
std::atomic<std::size_t> lastQueueId{0};
}

TaskQueue::TaskQueue(std::size_t capacity) : id_{++lastQueueId}, capacity_{capacity} {}

// lab: begin queue
TaskQueue::Answer TaskQueue::offer(Task& task, Refuse refuse) {
    const std::scoped_lock lock{lock_};
    if (closed_ && refuse != Refuse::Never) {
        return Answer::Closed;
    }
    // The first test spares a queue with no limit from reading the taker's cache line.
    if (offered_ >= capacity_ && size() >= capacity_ && refuse == Refuse::IfFullOrClosed) {
        return Answer::Full;
    }
    EDDY_TRACE_SPAN("execute", {"queue", id_}, {"number", offered_ + 1}, {"queued", size() + 1});
    incoming_.push_back(std::move(task));
    ++offered_;
    // The taker's core had this memory last. Asking for it early hides the time that it takes.
    if (incoming_.capacity() - incoming_.size() > 8) {
        __builtin_prefetch(&incoming_.back() + 8, /*for writing*/ 1);
    }
    return Answer::Accepted;
}

Task TaskQueue::poll() {
    if (next_ == batch_.size()) {
        if (size() == 0) {
            return {};
        }
        takeBatch();
    }
    taken_.store(taken() + 1, std::memory_order_release);
    return std::move(batch_[next_++]);
}

void TaskQueue::takeBatch() {
    // The memory goes round, so a steady flow allocates none. What a burst needed is given back.
    constexpr std::size_t kAlwaysKept = 1024;
    if (batch_.capacity() > kAlwaysKept && batch_.size() < batch_.capacity() / 8) {
        batch_ = std::vector<Task>{};
    }
    batch_.clear();
    next_ = 0;
    const std::scoped_lock lock{lock_};
    batch_.swap(incoming_);
}

void TaskQueue::close() noexcept {
    const std::scoped_lock lock{lock_};  // so that no offer is half made
    closed_ = true;
}

std::size_t TaskQueue::size() const noexcept {
    const std::size_t gone = taken();  // read first, so that it cannot be the larger
    return offered_ - gone;
}
// lab: end queue

}  // namespace eddy::detail
