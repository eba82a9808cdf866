#pragma once

// The loop, transport and writer that an EmbeddedChannel has in place of real ones.

#include <deque>
#include <memory>
#include <utility>

#include <eddy/detail/transport.hpp>
#include <eddy/stream_options.hpp>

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

class EmbeddedTransport;

/// Takes messages of any type, and "sends" them to a queue. It counts them as a socket's would.
class EmbeddedWriter final : public Writer {
public:
    explicit EmbeddedWriter(EmbeddedTransport& transport) noexcept : transport_{&transport} {}

    std::deque<Message>& sent() noexcept { return sent_; }
    void setPeerReading(bool reading);

    /// Unwritable whatever the count says, with a peer that does not read.
    void setBlocked(bool blocked);

    void serve(OptionRequest& request) { request.serve(option::kWriteBufferWaterMark, marks_); }

    void write(Message&& message, const Promise<void>& promise) override;
    void flush() override;
    void flushNoMore() override { sealed_ = true; }
    void whenSent(Task then) override;
    void failAll(const std::exception_ptr& cause) override;
    void shutdownOutput(const Promise<void>& promise) override;

    bool hasUnsent() const noexcept override;
    bool isSealed() const noexcept override { return sealed_; }
    bool isBackedUp() const noexcept override { return flushed_ > 0; }
    bool isOutputShutdown() const noexcept override { return outputShutdown_; }
    bool isWritable() const noexcept override { return !blocked_ && !overMark_; }
    std::size_t pendingBytes() const noexcept override { return pending_; }
    void onWriteInTransit(std::size_t size) override;
    void onWriteArrived(std::size_t size) override;

private:
    struct Entry {
        std::optional<Message> message;  // without one, it only keeps a place in the queue
        Promise<void> promise;
        std::size_t counted = 0;
    };

    void requireOutput() const;
    void sendFlushed();
    void compareWithMarks();

    EmbeddedTransport* transport_;
    std::deque<Entry> queued_;
    std::size_t flushed_ = 0;
    std::deque<Message> sent_;
    WriteBufferWaterMark marks_;
    std::atomic<std::size_t> pending_{0};
    std::atomic<bool> overMark_{false};
    std::atomic<bool> blocked_{false};
    bool peerReading_ = true;
    bool sealed_ = false;
    bool outputShutdown_ = false;
};

/// Has a queue of input where a socket would have the kernel's buffer.
class EmbeddedTransport final : public Transport {
public:
    explicit EmbeddedTransport(TransportOwner& owner) : Transport{owner} { establish({}, {}); }

    EmbeddedWriter& writer() noexcept override { return writer_; }
    ByteBufAllocator& allocator() const noexcept override { return *allocator_; }
    void setAllocator(ByteBufAllocator& allocator) noexcept { allocator_ = &allocator; }

    void serve(OptionRequest& request) override;
    bool isInputShutdown() const noexcept override { return inputShutdown_; }
    std::size_t unreadBytes() const noexcept override;

    /// What the peer does.
    void receive(Message&& message);
    void receiveEndOfStream();

    bool wasReset() const noexcept { return wasReset_; }

private:
    void doRegister() override {}
    void doClose(Task done) override { done(); }
    void resetOnClose() noexcept override { wasReset_ = true; }
    void updateReading() override;
    void readPass();
    void onEndOfStream();

    EmbeddedWriter writer_{*this};
    ByteBufAllocator* allocator_ = &ByteBufAllocator::unpooled();
    AttributeMap otherOptions_;
    std::deque<Message> unread_;
    bool allowHalfClosure_ = false;
    bool peerEnded_ = false;
    bool inputShutdown_ = false;
    bool passQueued_ = false;
    bool wasReset_ = false;
};

}  // namespace eddy::detail
