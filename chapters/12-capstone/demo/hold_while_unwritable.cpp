#include "hold_while_unwritable.hpp"

#include <eddy/channel.hpp>

namespace eddy::ch12 {

void HoldWhileUnwritable::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    if (pause_) {
        held_.push_back({std::move(message), /*isEvent=*/false});
    } else {
        ctx.fireChannelRead(std::move(message));
    }
}

void HoldWhileUnwritable::userEventTriggered(ChannelHandlerContext& ctx, Message&& event) {
    if (pause_) {
        held_.push_back({std::move(event), /*isEvent=*/true});
    } else {
        ctx.fireUserEventTriggered(std::move(event));
    }
}

void HoldWhileUnwritable::channelWritabilityChanged(ChannelHandlerContext& ctx) {
    if (ctx.channel().isWritable()) {
        release(ctx);
    } else {
        pause_ = ctx.channel().pauseReading();
    }
    ctx.fireChannelWritabilityChanged();
}

void HoldWhileUnwritable::release(ChannelHandlerContext& ctx) {
    while (!held_.empty() && ctx.channel().isWritable()) {
        Held next = std::move(held_.front());
        held_.pop_front();
        if (next.isEvent) {
            ctx.fireUserEventTriggered(std::move(next.message));
        } else {
            ctx.fireChannelRead(std::move(next.message));
        }
    }
    if (ctx.channel().isWritable()) {
        pause_.release();
    }
    ctx.fireChannelReadComplete();  // no read pass is under way, so nothing else would flush
}

}  // namespace eddy::ch12
