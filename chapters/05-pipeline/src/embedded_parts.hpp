#pragma once

// The loop, transport and writer that an EmbeddedChannel has in place of real ones.

#include <deque>
#include <memory>
#include <utility>

#include <eddy/channel.hpp>
#include <eddy/detail/handler_errors.hpp>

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
        } while (runAllTasks(std::nullopt));
        releaseThread();
    }

private:
    void start() override {}
    void wakeUpBy(TimePoint /*time*/) override {}

    std::shared_ptr<ManualClock> clock_;
};

class EmbeddedTransport final : public Transport {
public:
    explicit EmbeddedTransport(TransportListener& listener) : Transport{listener} {
        establish({}, {});
    }

private:
    void doRegister() override {}
    void doClose() override {}
    void updateInterest() override {}
};

/// Takes messages of any type, and "sends" them to a queue.
class EmbeddedWriter final : public Writer {
public:
    explicit EmbeddedWriter(Channel& channel) noexcept : channel_{&channel} {}

    std::deque<Message>& sent() noexcept { return sent_; }

    void write(Message&& message, const Promise<void>& promise) override {
        queued_.emplace_back(std::move(message), promise);
    }

    void flush() override {
        flushed_ = queued_.size();
        sendFlushed();
    }

    void failAll(const std::exception_ptr& cause) override {
        flushed_ = 0;
        for (const auto& [message, promise] : std::exchange(queued_, {})) {
            failOperation(*channel_, promise, cause);
        }
    }

    bool isWritable() const noexcept override { return writable_; }

    void setWritable(bool writable) {
        if (writable_.exchange(writable) != writable) {
            sendFlushed();
            channel_->pipeline().fireChannelWritabilityChanged();
        }
    }

private:
    void sendFlushed() {
        while (writable_ && flushed_ > 0) {
            auto [message, promise] = std::move(queued_.front());
            queued_.pop_front();
            --flushed_;
            sent_.push_back(std::move(message));
            promise.trySuccess();
        }
    }

    Channel* channel_;
    std::deque<std::pair<Message, Promise<void>>> queued_;
    std::size_t flushed_ = 0;
    std::deque<Message> sent_;
    std::atomic<bool> writable_{true};
};

}  // namespace eddy::detail
