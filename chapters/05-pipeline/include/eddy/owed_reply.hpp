#pragma once

#include <eddy/channel_handler_context.hpp>

namespace eddy {

/// Says that a reply is still to be written, for as long as it is held. Every ending that waits for
/// replies waits for this, and one that does not wait resets the peer.
///
/// A handler needs one only if it answers after its callback has returned: from a timer, a listener
/// or a thread of its own. It serves as the handle to write with:
///
///     ctx.schedule([reply = OwedReply{ctx}] { reply->writeAndFlush(...); }, 300ms);
///
/// Make it in the callback. Any thread may then use it and release it, one at a time. To end the
/// connection after the reply, use `closeGracefully` or `closeAfterFlush`. A plain `close` while
/// this is held is a reset, even from the last write's listener.
class [[nodiscard]] OwedReply {
public:
    /// Owes nothing.
    OwedReply() noexcept = default;
    explicit OwedReply(ChannelHandlerContext& ctx);

    OwedReply(OwedReply&& other) noexcept = default;
    OwedReply& operator=(OwedReply&& other) noexcept;
    ~OwedReply() { release(); }

    explicit operator bool() const noexcept { return static_cast<bool>(handle_); }
    ChannelHandlerContext* operator->() const { return handle_.operator->(); }

    /// The reply's last part has been written. It need not have been sent.
    void release() noexcept;

private:
    ContextHandle handle_;
};

// These are for the channel's loop only.
namespace detail {

/// Whether an OwedReply is held, or a handler on another thread has events to work through.
bool owesReply(Channel& channel);

/// Runs `then` once no reply is owed, or the channel has closed.
void whenNothingOwed(Channel& channel, Task then);

/// Runs `then` once no reply is owed and the kernel has every byte, or the channel has closed.
void afterLastReply(Channel& channel, Task then);

/// Has whoever waits in `whenNothingOwed` look again.
void wakeCreditors(Channel& channel);

}  // namespace detail
}  // namespace eddy
