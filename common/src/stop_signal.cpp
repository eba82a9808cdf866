#include <stdexcept>

#include <eddy/detail/thread.hpp>
#include <eddy/stop_signal.hpp>

namespace eddy {

StopSignal::StopSignal() {
    if (detail::runningThreads > 0) {
        throw std::logic_error{"make the StopSignal before any of Eddy's threads starts"};
    }
    ::sigemptyset(&signals_);
    ::sigaddset(&signals_, SIGINT);
    ::sigaddset(&signals_, SIGTERM);
    ::pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
}

int StopSignal::wait() const noexcept {
    int number = 0;
    ::sigwait(&signals_, &number);
    return number;
}

}  // namespace eddy
