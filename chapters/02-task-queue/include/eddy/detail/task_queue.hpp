#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

#include <eddy/task.hpp>

namespace eddy::detail {

/// First in, first out, with no lock. Any thread may offer; one thread takes.
///
/// Tasks are numbered as they come, and each has its slot in a list of chunks. An offer claims
/// the next number with one compare-and-swap, and then fills that slot.
class TaskQueue {
public:
    /// When an offer may be turned down.
    enum class Refuse : std::uint8_t { IfFullOrClosed, IfClosed, Never };
    enum class Answer : std::uint8_t { Accepted, Full, Closed };

    explicit TaskQueue(std::size_t capacity);
    TaskQueue(const TaskQueue&) = delete;
    TaskQueue& operator=(const TaskQueue&) = delete;
    ~TaskQueue();

    /// Moves from `task` only if it accepts it.
    Answer offer(Task& task, Refuse refuse);

    /// The oldest task, or an empty one. The taker only.
    Task poll();

    /// Tasks that are already in the queue stay there.
    void close() noexcept { tail_ |= kClosed; }
    bool isClosed() const noexcept { return (tail_ & kClosed) != 0; }

    std::size_t size() const noexcept;
    std::size_t capacity() const noexcept { return capacity_; }

    /// What a trace calls this queue.
    std::size_t id() const noexcept { return id_; }

    /// How many tasks have been taken so far.
    std::size_t taken() const noexcept { return taken_.load(std::memory_order_acquire); }

private:
    static constexpr std::size_t kSlotsInAChunk = 256;

    // Two flags share a word with the count, so that one compare-and-swap checks all three.
    static constexpr std::uint64_t kClosed = std::uint64_t{1} << 63U;
    static constexpr std::uint64_t kGrowing = std::uint64_t{1} << 62U;
    static constexpr std::uint64_t kCount = kGrowing - 1;

    struct Slot {
        Task task;
        std::atomic<bool> filled{false};
    };

    struct Chunk {
        std::array<Slot, kSlotsInAChunk> slots;
        std::unique_ptr<Chunk> next;
    };

    Slot* claim(std::uint64_t tail);
    void leaveChunk() noexcept;

    const std::size_t id_;
    const std::size_t capacity_;

    // Each side has its own cache line, or every task would pull it from one core to the other.
    alignas(64) std::unique_ptr<Chunk> first_ = std::make_unique<Chunk>();
    std::atomic<std::size_t> taken_{0};

    alignas(64) std::atomic<std::uint64_t> tail_{0};  // the tasks offered so far, and the flags
    std::atomic<Chunk*> last_{first_.get()};
    std::atomic<Chunk*> spare_{nullptr};  // an emptied chunk, so that a steady flow allocates none
};

}  // namespace eddy::detail
