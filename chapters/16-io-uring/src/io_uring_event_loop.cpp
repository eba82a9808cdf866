#include <eddy/io_uring_event_loop.hpp>

namespace eddy {

using detail::Completion;

IoUringEventLoop::IoUringEventLoop(const EventLoopOptions& options,
                                   std::unique_ptr<detail::Ring> ring)
    : SingleThreadEventExecutor{{options.name, options.clock, options.maxPendingTasks}},
      ioRatio_{options.ioRatio},
      strategy_{options.selectStrategy},
      proactor_{std::move(ring)} {
    if (!strategy_) {
        throw std::invalid_argument{name() + " was given an empty select strategy"};
    }
}

void IoUringEventLoop::run() {
    proactor_.ring().start();
    do {
        const Duration ioTime = dispatch(submit());
        runAllTasks(ioRatio_.taskBudget(ioTime));
    } while (!closeAllAndConfirmShutdown());
    doorbell_.stop();
    waitUntilOnly(0);
}

std::span<const Completion> IoUringEventLoop::submit() {
    passes_.store(passCount() + 1, std::memory_order_relaxed);
    const bool hasNews = proactor_.prepare();
    const auto submitFor = [this](Duration timeout) { return proactor_.ring().submit(timeout); };
    const bool block = !hasNews && strategy_(hasTasks()) == SelectAction::Block;
    return block ? sleepUntilNeeded(submitFor) : submitFor(Duration::zero());
}

Duration IoUringEventLoop::dispatch(std::span<const Completion> completions) {
    const TimePoint start = now();
    proactor_.dispatch(completions);
    return now() - start;
}

// No time-out may cut this wait short, since the kernel has our buffers until it is over. And it
// needs none: a cancel does not wait for the peer.
void IoUringEventLoop::closeAll() {
    constexpr std::size_t kTheDoorbell = 1;
    if (proactor_.size() > kTheDoorbell) {
        proactor_.closeAll();
        waitUntilOnly(kTheDoorbell);
        wakeUp();  // that wait may have swallowed a ring of the doorbell
    }
}

void IoUringEventLoop::waitUntilOnly(std::size_t participants) {
    for (bool hasNews = proactor_.prepare(); proactor_.size() > participants;
         hasNews = proactor_.prepare()) {
        proactor_.dispatch(proactor_.ring().submit(hasNews ? Duration::zero() : Duration::max()));
    }
}

IoUringEventLoopGroup::IoUringEventLoopGroup(std::size_t threads, const EventLoopOptions& options,
                                             const RingOptions& rings)
    : EventLoopGroup{
          threads, options.name, [&](std::string name) {
              EventLoopOptions own = options;
              own.name = std::move(name);
              return Member{detail::Owned<IoUringEventLoop>{own, detail::openKernelRing(rings)}};
          }} {}

void IoUringEventLoopGroup::setIoRatio(int percent) {
    for (std::size_t i = 0; i < size(); ++i) {
        at(i).setIoRatio(percent);
    }
}

}  // namespace eddy
