#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include <eddy/detail/ring_doorbell.hpp>
#include <eddy/event_executor_group.hpp>
#include <eddy/io_uring.hpp>
#include <eddy/nio_event_loop.hpp>

namespace eddy {

namespace detail {
class UringTransport;
}  // namespace detail

/// A thread, a task queue and a ring. An IoUringEventLoopGroup makes and owns it.
/// Any thread may call the functions declared here.
class IoUringEventLoop final : public SingleThreadEventExecutor {
public:
    int ioRatio() const noexcept { return ioRatio_.percent(); }

    /// Throws std::invalid_argument unless `percent` is from 1 to 100.
    void setIoRatio(int percent) { ioRatio_.set(percent); }

    /// How many passes it has begun.
    std::uint64_t passCount() const noexcept { return passes_.load(std::memory_order_relaxed); }

private:
    friend class detail::Owned<IoUringEventLoop>;
    friend class detail::UringTransport;

    IoUringEventLoop(const EventLoopOptions& options, std::unique_ptr<detail::Ring> ring);

    void run() override;
    void wakeUp() noexcept override { doorbell_.wakeUp(); }
    void closeAll() override;

    std::span<const detail::Completion> submit();
    Duration dispatch(std::span<const detail::Completion> completions);
    void waitUntilOnly(std::size_t participants);

    detail::IoRatio ioRatio_;
    SelectStrategy strategy_;
    std::atomic<std::uint64_t> passes_{0};
    detail::Proactor proactor_;
    detail::RingDoorbell doorbell_{proactor_};
};

/// A group of IoUringEventLoops. Their rings open at once; each thread starts with its first task.
/// Any thread may call any function.
class IoUringEventLoopGroup final : public EventLoopGroup {
public:
    /// No threads means 2 for each core. A ring is never rebuilt, so `rebuildThreshold` is not
    /// used. Throws IoUringUnavailableException if this process cannot use io_uring.
    explicit IoUringEventLoopGroup(std::size_t threads = 0, const EventLoopOptions& options = {},
                                   const RingOptions& rings = {});

    IoUringEventLoop& next() noexcept {
        return static_cast<IoUringEventLoop&>(EventLoopGroup::next());
    }
    IoUringEventLoop& at(std::size_t i) {
        return static_cast<IoUringEventLoop&>(EventLoopGroup::at(i));
    }

    void setIoRatio(int percent);
};

}  // namespace eddy
