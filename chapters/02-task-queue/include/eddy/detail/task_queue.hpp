#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <eddy/detail/spin_lock.hpp>
#include <eddy/task.hpp>

namespace eddy::detail {

/// First in, first out. Any thread may offer; one thread takes.
class TaskQueue {
public:
    /// When an offer may be turned down.
    enum class Refuse : std::uint8_t { IfFullOrClosed, IfClosed, Never };
    enum class Answer : std::uint8_t { Accepted, Full, Closed };

    explicit TaskQueue(std::size_t capacity);

    /// Moves from `task` only if it accepts it.
    Answer offer(Task& task, Refuse refuse);

    /// The oldest task, or an empty one. The taker only.
    Task poll();

    /// Tasks that are already in the queue stay there.
    void close() noexcept;
    std::size_t size() const noexcept;
    std::size_t capacity() const noexcept { return capacity_; }
    bool isBounded() const noexcept { return capacity_ < std::numeric_limits<std::size_t>::max(); }

    /// What a trace calls this queue.
    std::size_t id() const noexcept { return id_; }

    // lab: begin state
    bool isClosed() const noexcept { return closed_; }

    /// How many tasks have been taken so far.
    std::size_t taken() const noexcept { return taken_.load(std::memory_order_acquire); }

private:
    // Offers go to the back of one vector, under a lock. The taker works through a second, with no
    // lock, and swaps the two when it runs out. So the busier it is, the less the two sides meet.
    void takeBatch();

    // Each side has its own cache line, or every task would pull it from one core to the other.
    alignas(64) SpinLock lock_;
    std::vector<Task> incoming_;
    std::atomic<std::size_t> offered_{0};
    std::atomic<bool> closed_{false};

    alignas(64) std::vector<Task> batch_;
    std::size_t next_ = 0;
    std::atomic<std::size_t> taken_{0};
    // lab: end state

    const std::size_t id_;
    const std::size_t capacity_;
};

}  // namespace eddy::detail
