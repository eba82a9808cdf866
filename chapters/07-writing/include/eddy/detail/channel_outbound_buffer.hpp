#pragma once

#include <sys/uio.h>

#include <cstddef>
#include <span>
#include <vector>

#include <eddy/detail/pending_bytes.hpp>

namespace eddy::detail {

/// The writes that the kernel has not taken yet, oldest first. It makes no system call.
///
///     | done | flushed: may be sent | unflushed: waits for a flush |
///            ^ first_               ^ firstUnflushed_
///
/// Completing a promise runs listeners, which may write, flush or close in their turn.
class ChannelOutboundBuffer {
public:
    /// What an entry counts for besides its bytes, so that tiny writes reach the water mark too.
    static constexpr std::size_t kEntryOverhead = 96;

    explicit ChannelOutboundBuffer(Channel& channel) noexcept
        : channel_{&channel}, pending_{channel} {}

    void addMessage(ByteBuf&& bytes, const Promise<void>& promise);

    /// Marks everything so far as flushed.
    void addFlush() noexcept { firstUnflushed_ = entries_.size(); }

    std::size_t flushedCount() const noexcept { return firstUnflushed_ - first_; }

    struct Gathered {
        std::span<iovec> pieces;
        std::size_t bytes = 0;
    };

    /// Points `room` at the first flushed bytes, up to `maxBytes`; the first buffer always goes.
    Gathered gather(std::span<iovec> room, std::size_t maxBytes) const noexcept;

    /// The kernel has taken `written` bytes. Completes each flushed write that has none left.
    void removeBytes(std::size_t written);

    /// Fails what is left: first the flushed writes, then the unflushed.
    void failAll(const std::exception_ptr& cause);

    PendingBytes& pending() noexcept { return pending_; }
    const PendingBytes& pending() const noexcept { return pending_; }

private:
    struct Entry {
        Entry(ByteBuf&& message, const Promise<void>& sent, std::size_t size) noexcept
            : bytes{std::move(message)}, promise{sent}, counted{size} {}

        ByteBuf bytes;
        Promise<void> promise;
        std::size_t counted;  // its share of the pending total, until the last byte has gone
    };

    Entry takeFirst();
    void closeGap();

    Channel* channel_;
    PendingBytes pending_;
    std::vector<Entry> entries_;
    std::size_t first_ = 0;
    std::size_t firstUnflushed_ = 0;
};

}  // namespace eddy::detail
