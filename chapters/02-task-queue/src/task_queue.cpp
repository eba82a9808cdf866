#include <thread>

#include <eddy/detail/task_queue.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy::detail {
namespace {
std::atomic<std::size_t> lastQueueId{0};
}

TaskQueue::TaskQueue(std::size_t capacity) : id_{++lastQueueId}, capacity_{capacity} {}

TaskQueue::~TaskQueue() {
    while (first_) {  // in a loop, since a long list would overflow the stack
        first_ = std::move(first_->next);
    }
    delete spare_.load();
}

TaskQueue::Answer TaskQueue::offer(Task& task, Refuse refuse) {
    for (;;) {
        const std::uint64_t tail = tail_;
        const std::size_t offered = tail & kCount;
        if ((tail & kClosed) != 0 && refuse != Refuse::Never) {
            return Answer::Closed;
        }
        // The first test spares a queue with no limit from reading the taker's cache line.
        if (offered >= capacity_ && size() >= capacity_ && refuse == Refuse::IfFullOrClosed) {
            return Answer::Full;
        }
        if (Slot* slot = claim(tail)) {
            EDDY_TRACE_SPAN("execute", {"queue", id_}, {"number", offered + 1}, {"queued", size()});
            slot->task = std::move(task);
            slot->filled.store(true, std::memory_order_release);
            return Answer::Accepted;
        }
    }
}

/// The next slot, or null if `tail_` is no longer `tail`.
TaskQueue::Slot* TaskQueue::claim(std::uint64_t tail) {
    if ((tail & kGrowing) != 0) {
        std::this_thread::yield();
        return nullptr;
    }
    // `last_` changes only together with `tail_`, so it is the right chunk if the swap succeeds.
    Chunk* chunk = last_;
    const std::size_t index = (tail & kCount) % kSlotsInAChunk;
    if (index + 1 < kSlotsInAChunk) {
        return tail_.compare_exchange_strong(tail, tail + 1) ? &chunk->slots[index] : nullptr;
    }

    // Whoever claims a chunk's last slot adds the next chunk, and the others wait for that.
    std::unique_ptr<Chunk> next{spare_.exchange(nullptr)};
    if (!next) {
        next = std::make_unique<Chunk>();
    }
    if (!tail_.compare_exchange_strong(tail, (tail + 1) | kGrowing)) {
        return nullptr;
    }
    last_ = next.get();
    chunk->next = std::move(next);
    tail_ &= ~kGrowing;
    return &chunk->slots[index];
}

Task TaskQueue::poll() {
    const std::size_t index = taken() % kSlotsInAChunk;
    Slot& slot = first_->slots[index];
    if (!slot.filled && size() == 0) {
        return {};
    }
    while (!slot.filled) {
        std::this_thread::yield();  // it has been claimed, and is about to be filled
    }
    Task task = std::move(slot.task);
    slot.filled.store(false, std::memory_order_relaxed);
    taken_.store(taken() + 1, std::memory_order_release);
    if (index + 1 == kSlotsInAChunk) {
        leaveChunk();
    }
    return task;
}

void TaskQueue::leaveChunk() noexcept {
    std::unique_ptr<Chunk> emptied = std::exchange(first_, std::move(first_->next));
    delete spare_.exchange(emptied.release());
}

std::size_t TaskQueue::size() const noexcept {
    const std::size_t gone = taken();  // read first, so that it cannot be the larger
    return (tail_ & kCount) - gone;
}

}  // namespace eddy::detail
