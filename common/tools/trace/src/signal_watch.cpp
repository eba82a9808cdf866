#include "signal_watch.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace eddy::detail::trace {
namespace {

// A signal handler may do little more than set an atomic and post a semaphore.
sem_t signalled;
std::atomic<int> caughtSignal{0};

void onSignal(int number) {
    caughtSignal = number;
    ::sem_post(&signalled);
}

void replaceHandlers(void (*from)(int), void (*to)(int)) {
    for (const int number : {SIGINT, SIGTERM}) {
        struct sigaction action{};
        if (::sigaction(number, nullptr, &action) == 0 && action.sa_handler == from) {
            action.sa_handler = to;
            action.sa_flags = SA_RESTART;
            ::sigaction(number, &action, nullptr);
        }
    }
}

}  // namespace

SignalWatch::SignalWatch(std::function<void()> lastWords) {
    ::sem_init(&signalled, 0, 0);
    // The thread inherits a full mask, so it takes no signal that the program has blocked in order
    // to read it from a signalfd.
    sigset_t all;
    sigset_t before;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_SETMASK, &all, &before);
    thread_ = std::thread{[lastWords = std::move(lastWords)] {
        while (::sem_wait(&signalled) != 0) {
        }
        if (caughtSignal != 0) {
            lastWords();
            replaceHandlers(onSignal, SIG_DFL);
            ::kill(::getpid(), caughtSignal);
        }
    }};
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
    replaceHandlers(SIG_DFL, onSignal);
}

SignalWatch::~SignalWatch() {
    replaceHandlers(onSignal, SIG_DFL);
    ::sem_post(&signalled);
    thread_.join();
}

}  // namespace eddy::detail::trace
