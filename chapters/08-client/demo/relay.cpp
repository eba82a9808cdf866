#include "relay.hpp"

#include <eddy/close_after_flush.hpp>
#include <eddy/read_options.hpp>
#include <eddy/write_options.hpp>

namespace eddy::ch08 {

void Relay::channelRead(ChannelHandlerContext& /*ctx*/, Message&& message) {
    other_->write(std::move(message));
}

void Relay::channelReadComplete(ChannelHandlerContext& /*ctx*/) {
    other_->flush();
}

void Relay::channelWritabilityChanged(ChannelHandlerContext& ctx) {
    // What we cannot send was read by the other channel, so that is the one to hold back.
    otherPaused_ = ctx.channel().isWritable() ? ReadPause{} : other_->pauseReading();
}

void Relay::userEventTriggered(ChannelHandlerContext& ctx, Message&& event) {
    if (event.is<ChannelInputShutdownEvent>()) {
        inputEnded_ = true;
        // The end of the stream must follow the last byte, which may still be in our queue.
        other_->writeAndFlush(ByteBuf{}, other_->newPromise())
            .addListener([](const ChannelFuture& sent) {
                sent.channel()->shutdownOutput().addListener([](const ChannelFuture& ended) {
                    if (!ended.isSuccess()) {
                        ended.channel()->close();
                    }
                });
            });
    }
    outputEnded_ |= event.is<ChannelOutputShutdownEvent>();
    ctx.fireUserEventTriggered(std::move(event));
    if (inputEnded_ && outputEnded_) {
        ctx.close();
    }
}

void Relay::channelInactive(ChannelHandlerContext& /*ctx*/) {
    otherPaused_.release();
    if (inputEnded_) {
        closeAfterFlush(*other_);
    } else {
        other_->abort();  // our input was cut off, and an end of stream would say that it was whole
    }
}

}  // namespace eddy::ch08
