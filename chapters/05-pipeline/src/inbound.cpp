// How an inbound event gets from one handler to the next.

#include <eddy/channel.hpp>
#include <eddy/detail/messages.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy {

using detail::Event;

// lab: begin inbound
ChannelHandlerContext& ChannelHandlerContext::findContextInbound(Event event) const noexcept {
    ChannelHandlerContext* ctx = next_.get();
    while (!ctx->takes(event)) {  // the tail takes every inbound event, so this ends
        ctx = ctx->next_.get();
    }
    return *ctx;
}

void ChannelInboundInvoker::fireChannelRead(Message&& message) {
    if (!origin_->channel().inEventLoop()) [[unlikely]] {
        origin_->queueRead(std::move(message));
        return;
    }
    ChannelHandlerContext& next = origin_->findContextInbound(Event::ChannelRead);
    EDDY_TRACE_SPAN("channelRead", {"channel", next.channel().id()}, {"handler", next.name()},
                    {"message", detail::summarize(message)}, {"text", detail::excerptOf(message)});
    try {
        next.receiver_->channelRead(next, std::move(message));
    } catch (...) {
        next.handleCurrentException(Event::ChannelRead);
    }
}

void ChannelHandlerContext::queueRead(Message&& message) {
    hopToLoop([message = std::move(message)](ChannelHandlerContext& ctx) mutable {
        ctx.fireChannelRead(std::move(message));
    });
}

/// The other eight events take the same steps, and differ only in the callback and its arguments.
template <auto Callback, typename... Arguments>
void ChannelHandlerContext::passInbound(Event event, Arguments&&... arguments) {
    if (!channel_->inEventLoop()) [[unlikely]] {
        hopToLoop([event, ... kept = std::forward<Arguments>(arguments)](auto& ctx) mutable {
            ctx.template passInbound<Callback>(event, std::move(kept)...);
        });
        return;
    }
    ChannelHandlerContext& next = findContextInbound(event);
    EDDY_TRACE_SPAN(nameOf(event), {"channel", next.channel().id()}, {"handler", next.name()},
                    {"message", detail::summarize(arguments...)});
    try {
        (next.receiver_->*Callback)(next, std::forward<Arguments>(arguments)...);
    } catch (...) {
        next.handleCurrentException(event);
    }
}

void ChannelInboundInvoker::fireChannelRegistered() {
    origin_->passInbound<&ChannelHandler::channelRegistered>(Event::ChannelRegistered);
}

void ChannelInboundInvoker::fireChannelActive() {
    origin_->passInbound<&ChannelHandler::channelActive>(Event::ChannelActive);
}

void ChannelInboundInvoker::fireChannelReadComplete() {
    origin_->passInbound<&ChannelHandler::channelReadComplete>(Event::ChannelReadComplete);
}

void ChannelInboundInvoker::fireUserEventTriggered(Message&& event) {
    origin_->passInbound<&ChannelHandler::userEventTriggered>(Event::UserEventTriggered,
                                                              std::move(event));
}

void ChannelInboundInvoker::fireChannelWritabilityChanged() {
    origin_->passInbound<&ChannelHandler::channelWritabilityChanged>(
        Event::ChannelWritabilityChanged);
}

void ChannelInboundInvoker::fireExceptionCaught(const std::exception_ptr& cause) {
    origin_->passInbound<&ChannelHandler::exceptionCaught>(Event::ExceptionCaught, cause);
}

void ChannelInboundInvoker::fireChannelInactive() {
    origin_->passInbound<&ChannelHandler::channelInactive>(Event::ChannelInactive);
}

void ChannelInboundInvoker::fireChannelUnregistered() {
    origin_->passInbound<&ChannelHandler::channelUnregistered>(Event::ChannelUnregistered);
}
// lab: end inbound

}  // namespace eddy
