#pragma once

#include <sys/uio.h>

#include <cstddef>
#include <span>
#include <vector>

#include <eddy/detail/pending_bytes.hpp>

namespace eddy::detail {

/// The writes that the kernel has not taken yet, oldest first. It is a whole writer but for the
/// system calls, which a subclass makes in `flush` and `shutdownOutput`.
///
///     | flushed: may be sent | unflushed: waits for a flush |
///
/// Completing a promise runs listeners, which may write, flush or close in their turn.
class ChannelOutboundBuffer : public Writer {
public:
    explicit ChannelOutboundBuffer(Transport& transport) noexcept : pending_{transport} {}

    void write(Message&& message, const Promise<void>& promise) final;

    // lab: begin boundary
    /// Marks everything so far as flushed.
    void addFlush() noexcept {
        if (!sealed_) {
            firstUnflushed_ = entries_.size();
        }
    }

    /// How many flushed entries have not completed.
    std::size_t flushedCount() const noexcept { return firstUnflushed_ - first_; }
    // lab: end boundary

    void flushNoMore() final { sealed_ = true; }
    bool isSealed() const noexcept final { return sealed_; }
    bool hasUnsent() const noexcept final;
    bool isBackedUp() const noexcept override { return flushedCount() > 0; }

    void whenSent(Task then) final;

    struct Gathered {
        std::span<iovec> pieces;
        std::size_t bytes = 0;
    };

    /// Points `room` at the first flushed bytes, up to `maxBytes`; the first buffer always goes.
    Gathered gather(std::span<iovec> room, std::size_t maxBytes) const noexcept;

    /// The kernel has taken `written` bytes. Completes each flushed write that has none left.
    void removeBytes(std::size_t written);

    /// Fails what is left: first the flushed writes, then the unflushed.
    void failAll(const std::exception_ptr& cause) override;

    PendingBytes& pending() noexcept { return pending_; }
    bool isOutputShutdown() const noexcept final { return outputShutdown_; }
    bool isWritable() const noexcept final { return pending_.isWritable(); }
    std::size_t pendingBytes() const noexcept final { return pending_.total(); }
    void onWriteInTransit(std::size_t size) final { pending_.addInTransit(size + kTaskOverhead); }
    void onWriteArrived(std::size_t size) final {
        pending_.subtractInTransit(size + kTaskOverhead);
    }

protected:
    /// Whether a flush is under way, whose last write's listeners may not all have run yet.
    virtual bool isFlushing() const noexcept { return false; }

    /// Throws ClosedChannelException once the output has been shut down.
    void requireOutput() const;

    /// Call it once the socket's output has ended, and the kernel holds none of our buffers.
    void finishShutdown(const Promise<void>& promise);

private:
    // lab: begin state
    struct Entry {
        Entry(ByteBuf&& message, const Promise<void>& sent, std::size_t size) noexcept
            : bytes{std::move(message)}, promise{sent}, counted{size} {}

        ByteBuf bytes;
        Promise<void> promise;
        std::size_t counted;  // its share of the pending total, until the last byte has gone
    };

    Entry takeFirst();
    void closeGap();

    // | done | flushed | unflushed |
    //        ^ first_  ^ firstUnflushed_
    std::vector<Entry> entries_;
    std::size_t first_ = 0;
    std::size_t firstUnflushed_ = 0;
    // lab: end state
    PendingBytes pending_;
    bool sealed_ = false;
    bool outputShutdown_ = false;
};

}  // namespace eddy::detail
