#include <optional>
#include <stdexcept>

#include <eddy/spawn.hpp>

namespace eddy {
namespace {

using detail::Fiber;

/// A fiber that nobody awaits. Its own `onEnd` keeps it until it has ended.
struct Spawned {
    std::shared_ptr<detail::FutureState> future;
    Task deliver;
    detail::FramePtr frame;  // until it starts
    std::optional<Fiber> fiber;
};

/// A loop has no list of its fibers, but its shutdown cancels every timer. So each has a timer that
/// is never due, and whatever cancels that cancels the fiber.
void tieToLoop(EventLoop& loop, const std::shared_ptr<Spawned>& spawned) {
    const Future<void> lifeline = loop.schedule([] {}, Duration::max());
    lifeline.addListener([spawned](const Future<void>&) { spawned->fiber->cancel(); });
    spawned->future->addListener([lifeline, loop = loop.shared_from_this()](const auto&) {
        if (loop->inEventLoop()) {  // else it has shut down, and cancels the timer itself
            lifeline.cancel();
        }
    });
}

void startSpawned(EventLoop& loop, const std::shared_ptr<Spawned>& spawned) {
    spawned->fiber.emplace(loop, std::move(spawned->frame), [spawned](Fiber::End end) {
        if (end == Fiber::End::Finished) {
            spawned->deliver();
        } else {
            spawned->future->cancel();
        }
    });
    const bool withdrawn = spawned->future->outcome() == detail::FutureState::Outcome::Cancelled;
    if (withdrawn || detail::isEnding(loop)) {
        spawned->fiber->cancel();
    } else {
        tieToLoop(loop, spawned);
        spawned->fiber->wake();
    }
}

}  // namespace

void detail::spawnFrame(EventLoop& loop, FramePtr frame, FutureState& future, Task deliver) {
    future.setCancellable(true);
    auto spawned = std::make_shared<Spawned>();
    spawned->future = future.shared_from_this();
    spawned->deliver = std::move(deliver);
    spawned->frame = std::move(frame);
    loop.execute([&loop, spawned = std::move(spawned)] { startSpawned(loop, spawned); });
}

EventLoop& currentLoop() {
    const Fiber* fiber = Fiber::current();
    if (fiber == nullptr) {
        throw std::logic_error{"currentLoop() was called outside a coroutine"};
    }
    return fiber->loop();
}

Coroutine<> sleepFor(Delay delay) {
    Task nothing = [] {};
    co_await currentLoop().schedule(std::move(nothing), delay);
}

}  // namespace eddy
