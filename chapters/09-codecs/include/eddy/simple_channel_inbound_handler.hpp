#pragma once

#include <utility>

#include <eddy/channel_handler_context.hpp>

namespace eddy {

/// A handler for inbound messages of one type. Other messages pass through.
template <typename T>
class SimpleChannelInboundHandler : public ChannelHandler {
public:
    void channelRead(ChannelHandlerContext& ctx, Message&& message) final {
        if (message.is<T>()) {
            channelRead0(ctx, std::move(message.as<T>()));
        } else {
            ctx.fireChannelRead(std::move(message));
        }
    }

protected:
    virtual void channelRead0(ChannelHandlerContext& ctx, T&& value) = 0;
};

}  // namespace eddy
