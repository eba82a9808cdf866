// Where and when a future's listeners run. How it completes is in future_state.cpp.

#include <algorithm>
#include <utility>

#include <eddy/detail/future_state.hpp>
#include <eddy/detail/nesting.hpp>
#include <eddy/event_executor.hpp>
#include <eddy/log.hpp>

namespace eddy::detail {
namespace {

// A listener may complete another future, whose listener completes another. Past this depth the
// chain goes on as a task, so that it overflows no stack and the loop's other work gets a turn.
constexpr int kMaxListenerDepth = 8;

// Once an executor has shut down, all that is asked of it fails at once, so a listener that tries
// again would do so for ever. Its listeners are therefore counted in generations: those that were
// waiting are the first, however many they are; those that they add are the second; and so on.
constexpr int kLastGeneration = 1000;

// That of the listener which this thread is running; zero if no executor's end led to it.
thread_local int runningGeneration = 0;

void callEach(std::list<FutureState::Listener>& listeners,
              const std::shared_ptr<FutureState>& state) {
    for (FutureState::Listener& listener : listeners) {
        try {
            listener(state);
        } catch (...) {
            logCurrentException("a future's listener");
        }
    }
}

}  // namespace

bool FutureState::isAfterShutdown() noexcept {
    return runningGeneration > 0;
}

FutureState::ListenerPlace FutureState::addListener(Listener listener) {
    std::unique_lock lock{mutex_};
    if (listeners_.empty()) {
        addedByGeneration_ = runningGeneration;
    }
    const auto place = listeners_.insert(listeners_.end(), std::move(listener));
    if (outcome_ == Outcome::Pending) {
        return place;
    }
    lock.unlock();
    notifyListeners();
    return std::nullopt;
}

void FutureState::removeListener(const ListenerPlace& place) {
    std::list<Listener> removed;  // its destructor must not run under the lock
    const std::scoped_lock lock{mutex_};
    if (outcome_ == Outcome::Pending) {
        removed.splice(removed.end(), listeners_, *place);
    }
}

void FutureState::notifyListeners() {
    std::unique_lock lock{mutex_};
    const std::shared_ptr<EventExecutor> executor = executor_.lock();
    bool orphaned = executor ? hasShutDown(*executor) : dependsOnExecutor_;
    const int parent = std::min(addedByGeneration_, runningGeneration);
    lock.unlock();

    const bool needsTask =
        executor && !orphaned && (!executor->inEventLoop() || nestingDepth() >= kMaxListenerDepth);
    if (needsTask) {
        if (invokeLater(*executor, [self = shared_from_this()] { self->runListenersNested(0); })) {
            return;
        }
        orphaned = true;
    }
    runListenersNested(orphaned ? parent + 1 : runningGeneration);
}

void FutureState::runListenersNested(int generation) {
    runNested([self = shared_from_this(), generation] {
        const int outer = std::exchange(runningGeneration, std::min(generation, kLastGeneration));
        if (generation <= kLastGeneration) {
            runListeners(self);
        } else {
            self->dropListeners();
        }
        runningGeneration = outer;
    });
}

void FutureState::runListeners(const std::shared_ptr<FutureState>& self) {
    std::unique_lock lock{self->mutex_};
    if (std::exchange(self->notifying_, true)) {
        return;  // the call that is already running them will get to the new ones, in order
    }
    while (!self->listeners_.empty()) {
        std::list<Listener> batch = std::exchange(self->listeners_, {});
        lock.unlock();
        callEach(batch, self);
        batch.clear();  // their destructors must not run under the lock either
        lock.lock();
    }
    self->notifying_ = false;
}

void FutureState::dropListeners() {
    log(LogLevel::Error, "dropped a listener: it keeps trying again after its executor has ended");
    std::unique_lock lock{mutex_};
    const std::list<Listener> dropped = std::exchange(listeners_, {});
    lock.unlock();
}

}  // namespace eddy::detail
