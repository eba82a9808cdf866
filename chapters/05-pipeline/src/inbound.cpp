// How an inbound event gets from one handler to the next.

#include <eddy/channel.hpp>
#include <eddy/detail/messages.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy {

using detail::Event;

ChannelHandlerContext& ChannelHandlerContext::findContextInbound(Event event) const noexcept {
    // lab: begin findContextInbound
    ChannelHandlerContext* ctx = next_.get();
    while (!ctx->takes(event)) {  // the tail takes every inbound event, so this ends
        ctx = ctx->next_.get();
    }
    return *ctx;
    // lab: end findContextInbound
}

template <auto Callback, typename... Arguments>
void ChannelHandlerContext::passInbound(Event event, Arguments&&... arguments) {
    if (!channel_->inEventLoop()) [[unlikely]] {
        hopToLoop([event, ... kept = std::forward<Arguments>(arguments)](auto& ctx) mutable {
            ctx.template passInbound<Callback>(event, std::move(kept)...);
        });
        return;
    }
    ChannelHandlerContext& next = findContextInbound(event);
    EDDY_TRACE_SPAN(nameOf(event), {"channel", channel_->id()}, {"handler", next.name()},
                    {"message", detail::summarize(arguments...)});
    // lab: begin passInbound
    try {
        (next.receiver_->*Callback)(next, std::forward<Arguments>(arguments)...);
    } catch (...) {
        next.handleCurrentException(event);
    }
    // lab: end passInbound
}

void ChannelInboundInvoker::fireChannelRegistered() {
    origin_->passInbound<&ChannelHandler::channelRegistered>(Event::ChannelRegistered);
}

void ChannelInboundInvoker::fireChannelActive() {
    origin_->passInbound<&ChannelHandler::channelActive>(Event::ChannelActive);
}

void ChannelInboundInvoker::fireChannelRead(Message&& message) {
    origin_->passInbound<&ChannelHandler::channelRead>(Event::ChannelRead, std::move(message));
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

}  // namespace eddy
