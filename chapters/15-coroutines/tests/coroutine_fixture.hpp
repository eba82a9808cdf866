#pragma once

#include <deque>

#include <eddy/coroutines.hpp>
#include <eddy/detail/embedded_parts.hpp>
#include <eddy/detail/owned.hpp>

#include "loop_fixture.hpp"

namespace eddy::testing {

/// Notes "NAME gone" when it is destroyed, unless it has been moved from.
class Witness {
public:
    Witness(Journal& events, std::string name) : events_{&events}, name_{std::move(name)} {}
    Witness(Witness&& other) noexcept
        : events_{std::exchange(other.events_, nullptr)}, name_{std::move(other.name_)} {}
    ~Witness() {
        if (events_ != nullptr) {
            events_->add(name_ + " gone");
        }
    }

private:
    Journal* events_;
    std::string name_;
};

/// The least that a coroutine can wait for: `co_await bell.rung()`, until someone calls `ring`.
class Bell {
public:
    struct Rung : Awaiter {
        explicit Rung(std::shared_ptr<Fiber*> slot) noexcept : waiting{std::move(slot)} {}
        Rung(Rung&&) noexcept = default;
        ~Rung() {
            if (waiting) {
                *waiting = nullptr;
            }
        }

        void await_suspend(std::coroutine_handle<> /*suspended*/) const {
            *waiting = Fiber::current();
        }
        void await_resume() const noexcept {}

        std::shared_ptr<Fiber*> waiting;
    };

    Rung rung() const { return Rung{waiting_}; }

    void ring() const {
        if (*waiting_ != nullptr) {
            (*waiting_)->wake();
        }
    }

private:
    std::shared_ptr<Fiber*> waiting_ = std::make_shared<Fiber*>();
};

/// Where the caller's stack has got to.
[[gnu::noinline]] inline std::intptr_t stackPosition() {
    return reinterpret_cast<std::intptr_t>(__builtin_frame_address(0));
}

/// Runs coroutines as bare fibers, with no `spawn`.
class Stage {
public:
    explicit Stage(EventLoop& loop, Journal& events) noexcept : loop_{&loop}, events_{&events} {}

    /// Its end is noted: "NAME returned", "NAME threw KIND" or "NAME cancelled".
    Fiber& add(const std::string& name, Coroutine<> coroutine) {
        CoroutineResult<void>& result = results_.emplace_back();
        const auto onEnd = [events = events_, name, &result](Fiber::End end) {
            const std::string how = result.error ? " threw " + kindOf(result.error) : " returned";
            events->add(name + (end == Fiber::End::Cancelled ? " cancelled" : how));
        };
        return fibers_.emplace_back(*loop_, frameOf(std::move(coroutine), result), onEnd);
    }

    Fiber& start(const std::string& name, Coroutine<> coroutine) {
        Fiber& fiber = add(name, std::move(coroutine));
        fiber.wake();
        return fiber;
    }

    void clear() { fibers_.clear(); }

private:
    EventLoop* loop_;
    Journal* events_;
    std::deque<CoroutineResult<void>> results_;
    std::deque<Fiber> fibers_;
};

/// A loop that the test drives, with a clock that stands still.
struct StageFixture {
    StageFixture() = default;
    StageFixture(const StageFixture&) = delete;
    StageFixture& operator=(const StageFixture&) = delete;
    ~StageFixture() {
        stage.clear();
        loop->terminate();
    }

    /// Moves the clock, runs what is due, and returns what has been noted.
    Lines after(Duration step) {
        loop->advanceTo(loop->now() + step);
        return events.take();
    }

    /// Waits for `bell`, and notes that.
    Coroutine<> listen(std::string name, Bell bell) {
        const Witness witness{events, name};
        co_await bell.rung();
        events.add(name + " heard");
    }

    Journal events;
    std::shared_ptr<EmbeddedEventLoop> loop = std::make_shared<EmbeddedEventLoop>();
    Stage stage{*loop, events};
};

/// Queues tasks until `loop`, which must have a bound, takes no more.
inline void fillQueueOf(EventLoop& loop) {
    while (errorFrom([&] { loop.execute([] {}); }) == "no error") {
    }
}

/// All the strings that `channel` has sent since the last call.
inline Lines stringsSentBy(EmbeddedChannel& channel) {
    Lines sent;
    while (auto text = channel.readOutbound<std::string>()) {
        sent.push_back(*text);
    }
    return sent;
}

}  // namespace eddy::testing
