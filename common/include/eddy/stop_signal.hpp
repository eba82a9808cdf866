#pragma once

#include <csignal>

namespace eddy {

/// Lets `main` sleep until SIGINT or SIGTERM, and then stop in good order.
///
/// It blocks both signals for good, in its own thread and in those that start later, so make it
/// first. A program that you start from one of those threads inherits that.
class StopSignal {
public:
    /// Throws std::logic_error if one of Eddy's threads is running: a signal could reach that one.
    StopSignal();

    /// Returns the signal's number. One that came earlier counts. Any thread.
    int wait() const noexcept;

    /// The two signals, as signalfd(2) takes them. Any thread.
    const sigset_t& signals() const noexcept { return signals_; }

private:
    sigset_t signals_{};
};

}  // namespace eddy
