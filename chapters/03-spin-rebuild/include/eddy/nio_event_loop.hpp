#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>

#include <eddy/detail/io_ratio.hpp>
#include <eddy/detail/rebuild_backoff.hpp>
#include <eddy/detail/single_thread_event_loop.hpp>
#include <eddy/detail/spin_detector.hpp>
#include <eddy/select_strategy.hpp>

namespace eddy {

struct EventLoopOptions {
    /// These three are as in ExecutorOptions.
    std::string name = "loop";
    std::shared_ptr<const Clock> clock = Clock::steady();
    std::size_t maxPendingTasks = std::numeric_limits<std::size_t>::max();

    /// The share of a busy loop's time that I/O should get, from 1 to 99. 100 lifts the limit
    /// on tasks, which can then starve I/O.
    int ioRatio = 50;

    /// How many empty wake-ups in a row bring a rebuild. Below 3 they never do.
    std::size_t rebuildThreshold = 512;

    SelectStrategy selectStrategy = defaultSelectStrategy;
};

/// A thread, a task queue and a selector. A NioEventLoopGroup makes and owns it.
/// Any thread may call the functions declared here.
class NioEventLoop final : public detail::SingleThreadEventLoop {
public:
    int ioRatio() const noexcept { return ioRatio_.percent(); }

    /// Throws std::invalid_argument unless `percent` is from 1 to 100.
    void setIoRatio(int percent) { ioRatio_.set(percent); }

    /// Queues a task that replaces the epoll descriptor, as the loop itself does when it spins.
    void rebuildSelector();

    std::uint64_t rebuildCount() const noexcept { return rebuilds_; }

private:
    friend class detail::Owned<NioEventLoop>;

    explicit NioEventLoop(const EventLoopOptions& options = {});

    void run() override;
    // lab: begin steps
    void recover(const detail::Wakeup& wakeup);
    void rebuildNow(const std::string& reason);
    // lab: end steps

    detail::IoRatio ioRatio_;
    detail::SpinDetector spinDetector_;
    detail::RebuildBackoff backoff_;
    std::atomic<std::uint64_t> rebuilds_{0};
};

}  // namespace eddy
