#pragma once

#include <memory>
#include <optional>

namespace eddy::testing {

/// Tells whether one thread is asleep in epoll_wait, with nothing ready that would wake it. That is
/// a fact and not a matter of timing, so a test can ask it on a busy machine.
class SleepWatch {
public:
    struct State;

    SleepWatch();

    void watchThisThread() const;

    /// If it is asleep, the timeout in milliseconds, or -1 for none.
    std::optional<int> sleepingFor() const;

    /// Lives for the length of one epoll_wait.
    class Wait {
    public:
        Wait(int epoll, int timeout) noexcept;
        Wait(const Wait&) = delete;
        Wait& operator=(const Wait&) = delete;
        ~Wait();
    };

private:
    std::shared_ptr<State> state_;
};

}  // namespace eddy::testing
