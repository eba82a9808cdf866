#pragma once

// The loop, transport and writer that an EmbeddedChannel has in place of real ones.

#include <deque>
#include <memory>
#include <utility>

#include <eddy/detail/transport.hpp>

namespace eddy::detail {

/// An executor with no thread: its maker runs its tasks.
class EmbeddedEventLoop final : public EventExecutor {
public:
    explicit EmbeddedEventLoop(std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>())
        : EventExecutor{{.name = "embedded", .clock = clock}}, clock_{std::move(clock)} {
        claimThread();
    }

    bool isShuttingDown() const noexcept override { return false; }

    void runUntilIdle() {
        while (runAllTasks(std::nullopt)) {
        }
    }

    void advanceTo(TimePoint end) {
        for (runUntilIdle(); now() < end; runUntilIdle()) {
            clock_->advance(std::min(nextTimerDeadline(), end) - now());
        }
    }

    /// Refuses all further work, like a loop that has terminated.
    void terminate() {
        taskQueue().close();
        do {
            cancelTimers();
            cancelWorkElsewhere();
        } while (runAllTasks(std::nullopt));
        releaseThread();
    }

private:
    void start() override {}
    void wakeUpBy(TimePoint /*time*/) override {}

    std::shared_ptr<ManualClock> clock_;
};

/// Takes messages of any type, and "sends" them to a queue.
class EmbeddedWriter final : public Writer {
public:
    explicit EmbeddedWriter(TransportOwner& owner) noexcept : owner_{&owner} {}

    std::deque<Message>& sent() noexcept { return sent_; }

    void write(Message&& message, const Promise<void>& promise) override {
        queued_.emplace_back(std::move(message), promise);
    }

    void flush() override {
        flushed_ = queued_.size();
        sendFlushed();
    }

    void whenSent(Task then) override {
        const auto place = queued_.begin() + static_cast<std::ptrdiff_t>(flushed_++);
        queued_.emplace(place, Marker{}, promiseTo(std::move(then)));
        sendFlushed();
    }

    void failAll(const std::exception_ptr& cause) override {
        flushed_ = 0;
        for (const auto& [message, promise] : std::exchange(queued_, {})) {
            owner_->onWriteFailed(promise, orClosed(cause));
        }
    }

    bool isWritable() const noexcept override { return writable_; }

    void setWritable(bool writable) {
        if (writable_.exchange(writable) != writable) {
            sendFlushed();
            owner_->onWritabilityChanged();
        }
    }

private:
    struct Marker {};  // keeps a place in the queue, and is not sent

    void sendFlushed() {
        while (flushed_ > 0 && (writable_ || queued_.front().first.is<Marker>())) {
            auto [message, promise] = std::move(queued_.front());
            queued_.pop_front();
            --flushed_;
            if (!message.is<Marker>()) {
                sent_.push_back(std::move(message));
            }
            promise.trySuccess();
        }
    }

    TransportOwner* owner_;
    std::deque<std::pair<Message, Promise<void>>> queued_;
    std::size_t flushed_ = 0;
    std::deque<Message> sent_;
    std::atomic<bool> writable_{true};
};

class EmbeddedTransport final : public Transport {
public:
    explicit EmbeddedTransport(TransportOwner& owner) : Transport{owner}, writer_{owner} {
        establish({}, {});
    }

    EmbeddedWriter& writer() noexcept override { return writer_; }
    ByteBufAllocator& allocator() const noexcept override { return *allocator_; }
    void setAllocator(ByteBufAllocator& allocator) noexcept { allocator_ = &allocator; }

private:
    void doRegister() override {}
    void doClose(Task done) override { done(); }
    void updateReading() override {}

    EmbeddedWriter writer_;
    ByteBufAllocator* allocator_ = &ByteBufAllocator::unpooled();
};

}  // namespace eddy::detail
