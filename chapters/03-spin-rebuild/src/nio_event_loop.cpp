#include <eddy/detail/rebuild.hpp>
#include <eddy/detail/trace.hpp>
#include <eddy/log.hpp>
#include <eddy/nio_event_loop.hpp>

namespace eddy {

using detail::Wakeup;

NioEventLoop::NioEventLoop(const EventLoopOptions& options)
    : SingleThreadEventLoop{{options.name, options.clock, options.maxPendingTasks},
                            options.selectStrategy},
      ioRatio_{options.ioRatio},
      spinDetector_{options.rebuildThreshold} {}

// lab: begin loop
void NioEventLoop::run() {
    do {
        const Wakeup wakeup = select();
        const Duration ioTime = wakeup.hasKeys() ? processSelectedKeys() : Duration::zero();
        const bool ranTasks = runAllTasks(ioRatio_.taskBudget(ioTime));
        if (spinDetector_.isSpinning(wakeup, ranTasks) || wakeup.failed()) {
            recover(wakeup);
        }
    } while (!closeAllAndConfirmShutdown());
}

void NioEventLoop::recover(const Wakeup& wakeup) {
    if (backoff_.allows(now())) {
        rebuildNow(wakeup.failed() ? "epoll_wait failed (" + wakeup.error.message() + ")"
                                   : "it kept waking for nothing");
    } else if (wakeup.failed()) {
        // The next select will fail at once as well, and there is nothing else to sleep in.
        std::this_thread::sleep_for(std::chrono::milliseconds{100});
    }
}

void NioEventLoop::rebuildSelector() {
    execute([this] { rebuildNow("it was asked to"); });
}

void NioEventLoop::rebuildNow(const std::string& reason) {
    try {
        const std::size_t keys = detail::rebuild(selector(), doorbellKey());
        ++rebuilds_;
        EDDY_TRACE("rebuild", {"keys", keys}, {"epollFd", selector().epoll().fd()},
                   {"because", reason});
        detail::log(LogLevel::Warning, name() + " rebuilt its selector because " + reason +
                                           "; keys moved: " + std::to_string(keys));
    } catch (const std::system_error& error) {
        detail::log(LogLevel::Error,
                    name() + " keeps its old selector although " + reason + ": " + error.what());
    }
}
// lab: end loop

}  // namespace eddy
