#include <stdexcept>
#include <utility>

#include <eddy/coroutine_handler.hpp>
#include <eddy/detail/handler_errors.hpp>
#include <eddy/graceful_close.hpp>

namespace eddy {

CoroutineHandler::CoroutineHandler(Function function) : function_{std::move(function)} {
    if (!function_) {
        throw std::invalid_argument{"a CoroutineHandler was given an empty function"};
    }
}

void CoroutineHandler::handlerAdded(ChannelHandlerContext& ctx) {
    detail::requireOnLoop(ctx);
    if (!ctx.channel().isOpen()) {
        return;
    }
    conversation_ = Conversation{ctx.channel(), ctx.name()};
    fiber_.emplace(ctx.executor(), detail::frameOf(converse(), result_),
                   [this, &ctx](detail::Fiber::End end) { finish(ctx, end); });
    if (ctx.channel().isActive()) {
        // channelActive may have gone by. But not at once: the pipeline may still be being filled.
        ctx.channel().unsafe().invokeLater([self = shared_from_this()] { self->start(); });
    }
}

void CoroutineHandler::channelActive(ChannelHandlerContext& ctx) {
    ctx.fireChannelActive();
    start();
}

void CoroutineHandler::start() {
    if (fiber_ && !std::exchange(started_, true)) {
        fiber_->wake();
    }
}

Coroutine<> CoroutineHandler::converse() {
    co_await function_(*conversation_);
}

void CoroutineHandler::handlerRemoved(ChannelHandlerContext& /*ctx*/) {
    if (fiber_) {
        fiber_->cancel();
    }
}

void CoroutineHandler::finish(ChannelHandlerContext& ctx, detail::Fiber::End end) {
    Channel& channel = ctx.channel();
    const bool returned = end == detail::Fiber::End::Finished && !result_.error;
    if (!returned) {
        channel.abort();
    }
    // Without an end it has been moved from, and its new owner will close it.
    if (conversation_->end_ && !conversation_->end_->isAbandoned()) {
        conversation_->end_->abandon();
        detail::afterLastReply(
            channel, [&channel] { closeGracefully(channel, Conversation::kCloseTimeout); });
    }
    if (result_.error) {
        ctx.fireExceptionCaught(result_.error);
    }
}

}  // namespace eddy
