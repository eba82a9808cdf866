#include "protocol_switch.hpp"

#include <algorithm>

namespace eddy::ch05 {

// lab: begin code
ProtocolSwitch::ProtocolSwitch(std::vector<Route> routes, Duration patience)
    : routes_{std::move(routes)}, patience_{patience} {}

void ProtocolSwitch::channelActive(ChannelHandlerContext& ctx) {
    if (!mayGrowIntoAPrefix()) {
        choose(ctx, /*endsPass=*/false);
        return;
    }
    ctx.schedule([this, &ctx] { choose(ctx, /*endsPass=*/true); }, patience_);
    channelReadComplete(ctx);
}

void ProtocolSwitch::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    held_.writeBytes(message.as<ByteBuf>());
    if (!mayGrowIntoAPrefix()) {
        choose(ctx, /*endsPass=*/false);
    }
}

void ProtocolSwitch::channelReadComplete(ChannelHandlerContext& ctx) {
    if (!ctx.channel().isAutoRead()) {
        ctx.read();  // nobody else knows that there is a client
    }
}

bool ProtocolSwitch::mayGrowIntoAPrefix() const {
    return std::ranges::any_of(routes_, [this](const Route& route) {
        return route.prefix.size() > held_.readableBytes() &&
               route.prefix.starts_with(held_.view());
    });
}

const Route& ProtocolSwitch::bestRoute() const {
    const Route* best = nullptr;
    for (const Route& route : routes_) {
        if (held_.view().starts_with(route.prefix) &&
            (best == nullptr || route.prefix.size() > best->prefix.size())) {
            best = &route;
        }
    }
    if (best == nullptr) {
        throw std::runtime_error{"the client speaks no known protocol"};
    }
    return *best;
}

void ProtocolSwitch::choose(ChannelHandlerContext& ctx, bool endsPass) {
    if (!ctx.channel().isOpen()) {
        return;
    }
    try {
        ctx.pipeline().replace(ctx.name(), ctx.name(), bestRoute().make());
    } catch (...) {
        ctx.fireExceptionCaught(std::current_exception());
        ctx.close();
        return;
    }
    ctx.fireChannelActive();
    if (held_.isReadable() && ctx.channel().isOpen()) {
        ctx.fireChannelRead(std::move(held_));
        if (endsPass) {
            ctx.fireChannelReadComplete();
        }
    }
}
// lab: end code

}  // namespace eddy::ch05
