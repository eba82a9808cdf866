#pragma once

#include <eddy/http.hpp>

namespace eddy::ch13 {

/// Sends each message back.
class WebSocketEcho final : public ChannelHandler {
public:
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.flush(); }
};

/// Lets chapter 09's ChatMember, which knows only lines of bytes, talk to a WebSocket.
class TextAsLines final : public ChannelHandler {
public:
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override;
};

/// Pings a peer now and then. Its pongs are input, so a read time-out spares it while it lives.
class Heartbeat final : public ChannelHandler {
public:
    explicit Heartbeat(Delay period) noexcept : period_{period} {}

    void handlerAdded(ChannelHandlerContext& ctx) override;

private:
    Delay period_;
};

}  // namespace eddy::ch13
