#pragma once

#include <cstddef>
#include <exception>

#include <eddy/channel_exceptions.hpp>
#include <eddy/future.hpp>
#include <eddy/message.hpp>
#include <eddy/task.hpp>

namespace eddy::detail {

/// The part of a transport that keeps what has been written until the kernel takes it. This base
/// class cannot write, which suits a listener. The loop only, unless a function says otherwise.
class Writer {
public:
    /// What a queued write counts for besides its bytes, so that tiny ones reach the water mark
    /// too.
    static constexpr std::size_t kEntryOverhead = 96;

    /// And a write that is between threads.
    static constexpr std::size_t kTaskOverhead = 32;

    virtual ~Writer() = default;

    /// Queues a message, or throws. The transport is open.
    virtual void write(Message&& /*message*/, const Promise<void>& /*promise*/) {
        throw UnsupportedOperationException{"a server channel cannot be written to"};
    }

    /// Sends what is queued. The transport is active.
    virtual void flush() {}

    /// If `flush` leaves its sending for later, this does it now, as far as the socket has room.
    virtual void catchUp() {}

    /// Runs `then` once the kernel has all that has been flushed, or has failed to take it.
    virtual void whenSent(Task then) { then(); }

    /// From now on a flush adds nothing to what will be sent.
    virtual void flushNoMore() {}
    virtual bool isSealed() const noexcept { return false; }

    /// Whether a close at this moment would cut off bytes that were meant to be sent.
    virtual bool hasUnsent() const noexcept { return false; }

    /// Whether something has been flushed that the kernel has had no room for.
    virtual bool isBackedUp() const noexcept { return false; }

    /// When the peer last made room in a socket that had been full.
    virtual TimePoint lastMoved() const noexcept { return TimePoint::min(); }

    virtual bool isOutputShutdown() const noexcept { return false; }

    /// Fails every write that is still queued, oldest first. No cause means an orderly close.
    virtual void failAll(const std::exception_ptr& /*cause*/) {}

    /// Ends the output and completes `promise`, or throws. The transport is active.
    virtual void shutdownOutput(const Promise<void>& /*promise*/) {
        throw UnsupportedOperationException{"this kind of channel cannot shut down its output"};
    }

    /// Any thread.
    virtual bool isWritable() const noexcept { return true; }
    virtual std::size_t pendingBytes() const noexcept { return 0; }

    /// A write of `size` bytes has been queued for another thread, and has arrived. Any thread.
    virtual void onWriteInTransit(std::size_t /*size*/) {}
    virtual void onWriteArrived(std::size_t /*size*/) {}

protected:
    /// What `failAll` fails a write with. Most closes find none, and so need no exception.
    static std::exception_ptr orClosed(const std::exception_ptr& cause) {
        return cause ? cause : std::make_exception_ptr(ClosedChannelException{});
    }

    static ClosedChannelException outputIsShutDown() {
        return ClosedChannelException{"the channel's output has been shut down"};
    }

    /// A promise that runs `then` when it is completed, however that is.
    static Promise<void> promiseTo(Task then) {
        const auto promise = Promise<void>::unbound();
        promise.future().addListener([then = std::move(then)](const auto&) mutable { then(); });
        return promise;
    }
};

}  // namespace eddy::detail
