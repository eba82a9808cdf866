#pragma once

#include <string>
#include <string_view>

#include <eddy/channel.hpp>
#include <eddy/detail/messages.hpp>
#include <eddy/log.hpp>

namespace eddy {

/// Logs each event and operation that passes its place, and changes nothing. It is sharable.
/// A line looks like: channel 3 LoggingHandler#0 channelRead "ping"
class LoggingHandler : public ChannelHandler {
public:
    explicit LoggingHandler(LogLevel level = LogLevel::Info) noexcept : level_{level} {}

    bool isSharable() const noexcept override { return true; }

    void handlerAdded(ChannelHandlerContext& ctx) override { log(ctx, "handlerAdded", {}); }

    void handlerRemoved(ChannelHandlerContext& ctx) override { log(ctx, "handlerRemoved", {}); }

    void channelRegistered(ChannelHandlerContext& ctx) override {
        log(ctx, "channelRegistered", {});
        ctx.fireChannelRegistered();
    }

    void channelActive(ChannelHandlerContext& ctx) override {
        log(ctx, "channelActive", {});
        ctx.fireChannelActive();
    }

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        log(ctx, "channelRead", detail::summarize(message));
        ctx.fireChannelRead(std::move(message));
    }

    void channelReadComplete(ChannelHandlerContext& ctx) override {
        log(ctx, "channelReadComplete", {});
        ctx.fireChannelReadComplete();
    }

    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override {
        log(ctx, "userEventTriggered", detail::summarize(event));
        ctx.fireUserEventTriggered(std::move(event));
    }

    void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
        log(ctx, "channelWritabilityChanged",
            ctx.channel().isWritable() ? "writable=true" : "writable=false");
        ctx.fireChannelWritabilityChanged();
    }

    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override {
        log(ctx, "exceptionCaught", describe(cause));
        ctx.fireExceptionCaught(cause);
    }

    void channelInactive(ChannelHandlerContext& ctx) override {
        log(ctx, "channelInactive", {});
        ctx.fireChannelInactive();
    }

    void channelUnregistered(ChannelHandlerContext& ctx) override {
        log(ctx, "channelUnregistered", {});
        ctx.fireChannelUnregistered();
    }

    void bind(ChannelHandlerContext& ctx, const SocketAddress& local,
              const ChannelPromise& promise) override {
        log(ctx, "bind", local.toString());
        ctx.bind(local, promise);
    }

    void connect(ChannelHandlerContext& ctx, const SocketAddress& remote,
                 const ChannelPromise& promise) override {
        log(ctx, "connect", remote.toString());
        ctx.connect(remote, promise);
    }

    void read(ChannelHandlerContext& ctx) override {
        log(ctx, "read", {});
        ctx.read();
    }

    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override {
        log(ctx, "write", detail::summarize(message));
        ctx.write(std::move(message), promise);
    }

    void flush(ChannelHandlerContext& ctx) override {
        log(ctx, "flush", {});
        ctx.flush();
    }

    void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
        log(ctx, "close", {});
        ctx.close(promise);
    }

protected:
    /// Writes one line. `detail` may be empty. Override it to send the lines somewhere else.
    virtual void log(ChannelHandlerContext& ctx, std::string_view callback,
                     const std::string& detail) {
        detail::log(level_, "channel " + std::to_string(ctx.channel().id()) + " " + ctx.name() +
                                " " + std::string{callback} + (detail.empty() ? "" : " " + detail));
    }

private:
    LogLevel level_;
};

}  // namespace eddy
