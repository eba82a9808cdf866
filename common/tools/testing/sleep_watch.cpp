#include "testing/sleep_watch.hpp"

#include <poll.h>

#include <mutex>

#include "support/peer.hpp"

namespace eddy::testing {

struct SleepWatch::State {
    std::mutex mutex;
    int epoll = -1;
    int timeout = 0;  // zero unless the thread is in a wait that may block
};

namespace {

thread_local std::shared_ptr<SleepWatch::State> watched;

void note(int epoll, int timeout) noexcept {
    if (watched) {
        const std::scoped_lock lock{watched->mutex};
        watched->epoll = epoll;
        watched->timeout = timeout;
    }
}

}  // namespace

SleepWatch::SleepWatch() : state_{std::make_shared<State>()} {}

void SleepWatch::watchThisThread() const {
    watched = state_;
}

std::optional<int> SleepWatch::sleepingFor() const {
    // A thread that has just woken needs this lock before it can deal with what woke it.
    const std::scoped_lock lock{state_->mutex};
    if (state_->timeout == 0 || support::waitFor(state_->epoll, POLLIN, Duration::zero())) {
        return std::nullopt;
    }
    return state_->timeout;
}

SleepWatch::Wait::Wait(int epoll, int timeout) noexcept {
    note(epoll, timeout);
}

SleepWatch::Wait::~Wait() {
    note(-1, 0);
}

}  // namespace eddy::testing
