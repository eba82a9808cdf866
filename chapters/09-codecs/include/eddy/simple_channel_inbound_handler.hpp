#pragma once

#include <utility>

#include <eddy/channel_handler_context.hpp>
#include <eddy/detail/handler_of_one_type.hpp>

namespace eddy {

/// A handler for inbound messages of exactly one type. Other messages pass through.
template <typename T>
class SimpleChannelInboundHandler : public detail::HandlerOfOneType {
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

private:
    Taken takenType() const noexcept final { return Taken::of<T>(); }
};

}  // namespace eddy
