#pragma once

#include <atomic>
#include <exception>

#include <eddy/channel_future.hpp>
#include <eddy/message.hpp>
#include <eddy/socket_address.hpp>

namespace eddy {

class ChannelHandlerContext;

/// One step in a pipeline. Override the callbacks that you need; the others pass their event on.
/// An override that wants its event to go further must pass it on itself.
///
/// All callbacks for one channel run on one thread, `ctx.executor()`, and any thread may make a
/// handler. `ctx` lasts for the callback; for later, take `ctx.handle()`.
class ChannelHandler {
public:
    ChannelHandler() = default;
    ChannelHandler(const ChannelHandler&) = delete;
    ChannelHandler& operator=(const ChannelHandler&) = delete;
    virtual ~ChannelHandler() = default;

    /// Whether one instance may be added more than once. Such a handler is called from several
    /// threads at a time. Any other instance can be added once ever.
    virtual bool isSharable() const noexcept { return false; }

    /// The first and the last callback. Neither is passed on.
    virtual void handlerAdded(ChannelHandlerContext& /*ctx*/) {}
    virtual void handlerRemoved(ChannelHandlerContext& /*ctx*/) {}

    // Inbound events, which run from the head to the tail. What one of these throws goes to the
    // same handler's `exceptionCaught`.
    virtual void channelRegistered(ChannelHandlerContext& ctx);
    virtual void channelActive(ChannelHandlerContext& ctx);
    virtual void channelRead(ChannelHandlerContext& ctx, Message&& message);
    virtual void channelReadComplete(ChannelHandlerContext& ctx);
    virtual void userEventTriggered(ChannelHandlerContext& ctx, Message&& event);
    virtual void channelWritabilityChanged(ChannelHandlerContext& ctx);
    virtual void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause);
    virtual void channelInactive(ChannelHandlerContext& ctx);
    virtual void channelUnregistered(ChannelHandlerContext& ctx);

    // Outbound operations, which run towards the head. What one of these throws fails its
    // promise; `read` and `flush` have none, and follow the inbound rule.
    virtual void bind(ChannelHandlerContext& ctx, const SocketAddress& local,
                      const ChannelPromise& promise);
    virtual void connect(ChannelHandlerContext& ctx, const SocketAddress& remote,
                         const ChannelPromise& promise);
    virtual void read(ChannelHandlerContext& ctx);
    virtual void write(ChannelHandlerContext& ctx, Message&& message,
                       const ChannelPromise& promise);
    virtual void flush(ChannelHandlerContext& ctx);
    virtual void close(ChannelHandlerContext& ctx, const ChannelPromise& promise);

private:
    friend class ChannelPipeline;

    std::atomic<bool> added_{false};
};

}  // namespace eddy
