#include <eddy/codec_exceptions.hpp>
#include <eddy/detail/handler_errors.hpp>
#include <eddy/hold_while_unwritable.hpp>
#include <eddy/idle_state_handler.hpp>

namespace eddy {
namespace {

bool mustWait(ChannelHandlerContext& ctx) {
    return ctx.channel().unsafe().isPaused() && ctx.channel().isOpen();
}

ReadPause pauseIfUnwritable(Channel& channel) {
    return channel.isWritable() ? ReadPause{} : channel.pauseReading();
}

}  // namespace

void HoldWhileUnwritable::handlerAdded(ChannelHandlerContext& ctx) {
    detail::requireOnLoop(ctx);
    pause_ = pauseIfUnwritable(ctx.channel());
}

void HoldWhileUnwritable::channelWritabilityChanged(ChannelHandlerContext& ctx) {
    pause_ = pauseIfUnwritable(ctx.channel());
    ctx.fireChannelWritabilityChanged();
}

void HoldWhileUnwritable::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    passOrHold(ctx, Kind::Request, std::move(message));
}

// The end of the input, or of a drain's, must not overtake the last requests. But an idle event
// may be what ends a peer that never reads, so that cannot wait for it to.
void HoldWhileUnwritable::userEventTriggered(ChannelHandlerContext& ctx, Message&& event) {
    if (held_.empty() || event.is<IdleStateEvent>()) {
        ctx.fireUserEventTriggered(std::move(event));
    } else {
        passOrHold(ctx, Kind::Event, std::move(event));
    }
}

void HoldWhileUnwritable::exceptionCaught(ChannelHandlerContext& ctx,
                                          const std::exception_ptr& cause) {
    if (holds<DecoderException>(cause)) {
        passOrHold(ctx, Kind::Error, cause);  // it stands for a request, and may get a reply
    } else {
        ctx.fireExceptionCaught(cause);
    }
}

void HoldWhileUnwritable::channelReadComplete(ChannelHandlerContext& ctx) {
    // If all of a read was held, a decoder behind us must not think that it needs another.
    if (std::exchange(passedSome_, false) || held_.empty()) {
        ctx.fireChannelReadComplete();
    }
}

void HoldWhileUnwritable::passOrHold(ChannelHandlerContext& ctx, Kind kind, Message&& message) {
    if (held_.empty() && !mustWait(ctx)) {
        pass(ctx, kind, std::move(message));
        return;
    }
    if (held_.empty()) {
        releaseWhenResumed(ctx);
    }
    held_.push_back({kind, std::move(message)});
}

void HoldWhileUnwritable::pass(ChannelHandlerContext& ctx, Kind kind, Message&& message) {
    if (kind == Kind::Event) {
        if (passedSome_) {
            passedSome_ = false;
            ctx.fireChannelReadComplete();  // as it would have come, so that replies are flushed
        }
        ctx.fireUserEventTriggered(std::move(message));
        return;
    }
    passedSome_ = true;
    if (kind == Kind::Request) {
        ctx.fireChannelRead(std::move(message));
    } else {
        ctx.fireExceptionCaught(message.as<std::exception_ptr>());
    }
}

void HoldWhileUnwritable::releaseWhenResumed(ChannelHandlerContext& ctx) {
    ctx.channel().unsafe().whenResumed([self = weak_from_this(), &ctx] {
        if (const auto handler = self.lock(); handler && !handler->removed_) {
            handler->release(ctx);
        }
    });
}

void HoldWhileUnwritable::release(ChannelHandlerContext& ctx) {
    while (!held_.empty() && (removed_ || !mustWait(ctx))) {
        Held next = std::move(held_.front());
        held_.pop_front();
        pass(ctx, next.kind, std::move(next.message));
    }
    if (!held_.empty()) {
        releaseWhenResumed(ctx);
    }
    if (std::exchange(passedSome_, false)) {
        ctx.fireChannelReadComplete();  // no read pass is under way, so nothing else would flush
    }
}

void HoldWhileUnwritable::channelInactive(ChannelHandlerContext& ctx) {
    release(ctx);
    ctx.fireChannelInactive();
}

void HoldWhileUnwritable::handlerRemoved(ChannelHandlerContext& ctx) {
    removed_ = true;
    release(ctx);
    pause_.release();
}

}  // namespace eddy
