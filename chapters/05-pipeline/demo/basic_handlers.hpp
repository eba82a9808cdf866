#pragma once

#include <system_error>

#include <eddy/channel.hpp>

namespace eddy::ch05 {

/// The whole echo protocol.
class Echo final : public ChannelHandler {
public:
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        ctx.write(std::move(message));
    }

    void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.flush(); }

    bool isSharable() const noexcept override { return true; }
};

/// A server's last handler. Any error ends the connection; only the server's own are logged.
class CloseOnError final : public ChannelHandler {
public:
    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override {
        const bool peerHasGone =
            holds<std::system_error>(cause) || holds<ClosedChannelException>(cause);
        if (!peerHasGone) {
            ctx.fireExceptionCaught(cause);
        }
        ctx.close();
    }

    bool isSharable() const noexcept override { return true; }
};

}  // namespace eddy::ch05
