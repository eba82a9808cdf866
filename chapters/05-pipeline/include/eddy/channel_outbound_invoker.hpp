#pragma once

#include <eddy/channel_future.hpp>
#include <eddy/message.hpp>
#include <eddy/socket_address.hpp>

namespace eddy {

class ChannelHandlerContext;

/// Sends outbound operations towards the head: a context from the handler before its own, a
/// channel or a pipeline from the last handler. Any thread; a call from outside the channel's
/// loop is queued there, in order.
///
/// A function that takes a promise reports to it, and returns its future. From then on only a
/// connect can be cancelled.
class ChannelOutboundInvoker {
public:
    ChannelOutboundInvoker(const ChannelOutboundInvoker&) = delete;
    ChannelOutboundInvoker& operator=(const ChannelOutboundInvoker&) = delete;

    /// A promise whose listeners run on the handler's executor, or for a channel on its loop.
    ChannelPromise newPromise();

    /// A bootstrap makes these two calls for you.
    ChannelFuture bind(const SocketAddress& local, const ChannelPromise& promise);
    ChannelFuture connect(const SocketAddress& remote, const ChannelPromise& promise);

    /// Asks for one more message. Needed only while autoRead is off.
    void read();

    /// Queues `message`; only a flush sends it. With no promise there is no future, unlike in
    /// Netty, and a failure goes to `exceptionCaught` for as long as the channel has handlers.
    /// To be sure of hearing, pass `newPromise()`. It succeeds when the kernel has the last byte.
    void write(Message&& message);
    ChannelFuture write(Message&& message, const ChannelPromise& promise);

    void flush();

    void writeAndFlush(Message&& message) {
        write(std::move(message));
        flush();
    }
    ChannelFuture writeAndFlush(Message&& message, const ChannelPromise& promise);

    /// Closes at once. Writes that the kernel has not taken yet fail. If there are any, or a reply
    /// is owed, the peer gets a reset in place of an end of stream.
    ChannelFuture close() { return close(newPromise()); }
    ChannelFuture close(const ChannelPromise& promise);

protected:
    explicit ChannelOutboundInvoker(ChannelHandlerContext* origin) noexcept : origin_{origin} {}
    ~ChannelOutboundInvoker() = default;
    void startFrom(ChannelHandlerContext& origin) noexcept { origin_ = &origin; }

private:
    ChannelHandlerContext* origin_;
};

}  // namespace eddy
