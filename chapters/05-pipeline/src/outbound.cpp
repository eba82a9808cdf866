// How an outbound operation gets from one handler to the one before it.

#include <eddy/channel.hpp>
#include <eddy/detail/handler_errors.hpp>
#include <eddy/detail/messages.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy {
namespace {

using detail::Event;

constinit const ChannelPromise kVoidPromise;

/// Only a connect can be withdrawn once it has started. False if this was cancelled before that.
bool commitTo(const ChannelPromise& promise) {
    return promise.setCancellable(false);
}

/// The loop has ended, and it closed the channel before it did.
void completeWithoutLoop(Event event, const ChannelPromise& promise) {
    if (event == Event::Close) {
        promise.trySuccess();
    } else {
        promise.tryFailure(ClosedChannelException{});
    }
}

}  // namespace

// lab: begin outbound
ChannelHandlerContext& ChannelHandlerContext::findContextOutbound(Event event) const noexcept {
    ChannelHandlerContext* ctx = prev_.get();
    while (!ctx->takes(event)) {  // the head takes every operation, so this ends
        ctx = ctx->prev_.get();
    }
    return *ctx;
}

void ChannelHandlerContext::passWrite(Message&& message, const ChannelPromise& promise) {
    if (!channel_->inEventLoop()) [[unlikely]] {
        queueWrite(std::move(message), promise);
        return;
    }
    ChannelHandlerContext& prev = findContextOutbound(Event::Write);
    EDDY_TRACE_SPAN("write", {"channel", prev.channel().id()}, {"handler", prev.name()},
                    {"message", detail::summarize(message)}, {"text", detail::excerptOf(message)});
    const bool outermost = !std::exchange(channel_->inWrite_, true);
    try {
        prev.receiver_->write(prev, std::move(message), promise);
    } catch (...) {
        detail::failOperation(*channel_, promise, detail::blameCurrentException(prev));
    }
    if (outermost) {
        channel_->endWrite();
    }
}

/// `read` and `flush` have no promise to fail, so what they throw goes the inbound way.
template <auto Callback>
void ChannelHandlerContext::passOutbound(Event event) {
    if (!channel_->inEventLoop()) [[unlikely]] {
        hopToLoop([event](auto& ctx) { ctx.template passOutbound<Callback>(event); });
        return;
    }
    ChannelHandlerContext& prev = findContextOutbound(event);
    EDDY_TRACE_SPAN(nameOf(event), {"channel", prev.channel().id()}, {"handler", prev.name()});
    try {
        (prev.receiver_->*Callback)(prev);
    } catch (...) {
        prev.handleCurrentException(event);
    }
}

/// `bind`, `connect` and `close` take the same steps as `write`.
template <auto Callback, typename... Arguments>
void ChannelHandlerContext::passOutbound(Event event, const ChannelPromise& promise,
                                         Arguments&&... arguments) {
    if (!channel_->inEventLoop()) [[unlikely]] {
        const bool queued = hopToLoop(
            [event, promise, ... kept = std::forward<Arguments>(arguments)](auto& ctx) mutable {
                ctx.template passOutbound<Callback>(event, promise, std::move(kept)...);
            });
        if (!queued) {
            completeWithoutLoop(event, promise);
        }
        return;
    }
    ChannelHandlerContext& prev = findContextOutbound(event);
    EDDY_TRACE_SPAN(nameOf(event), {"channel", prev.channel().id()}, {"handler", prev.name()},
                    {"message", detail::summarize(arguments...)});
    try {
        (prev.receiver_->*Callback)(prev, std::forward<Arguments>(arguments)..., promise);
    } catch (...) {
        detail::failOperation(*channel_, promise, detail::blameCurrentException(prev));
    }
}

ChannelFuture ChannelOutboundInvoker::bind(const SocketAddress& local,
                                           const ChannelPromise& promise) {
    if (commitTo(promise)) {
        origin_->passOutbound<&ChannelHandler::bind>(Event::Bind, promise, local);
    }
    return promise.future();
}

ChannelFuture ChannelOutboundInvoker::connect(const SocketAddress& remote,
                                              const ChannelPromise& promise) {
    origin_->passOutbound<&ChannelHandler::connect>(Event::Connect, promise, remote);
    return promise.future();
}

void ChannelOutboundInvoker::read() {
    origin_->passOutbound<&ChannelHandler::read>(Event::Read);
}

void ChannelOutboundInvoker::flush() {
    origin_->passOutbound<&ChannelHandler::flush>(Event::Flush);
}

ChannelFuture ChannelOutboundInvoker::close(const ChannelPromise& promise) {
    if (commitTo(promise)) {
        origin_->passOutbound<&ChannelHandler::close>(Event::Close, promise);
    }
    return promise.future();
}
// lab: end outbound

void ChannelHandlerContext::queueWrite(Message&& message, const ChannelPromise& promise) {
    // A write takes up memory while it waits in the loop's queue, so the writer is told of it.
    const std::size_t size = detail::sizeOf(message);
    channel_->unsafe().writer().onWriteInTransit(size);
    const bool queued = hopToLoop([size, promise, message = std::move(message)](auto& ctx) mutable {
        ctx.passWrite(std::move(message), promise);
        ctx.channel().unsafe().writer().onWriteArrived(size);
    });
    if (!queued) {
        completeWithoutLoop(Event::Write, promise);
    }
}

ChannelPromise ChannelOutboundInvoker::newPromise() {
    Channel& channel = origin_->channel();
    const bool hasLoop = channel.unsafe().loop() != nullptr;
    return {hasLoop ? Promise<void>{origin_->executor()} : Promise<void>::unbound(),
            channel.shared_from_this()};
}

void ChannelOutboundInvoker::write(Message&& message) {
    origin_->passWrite(std::move(message), kVoidPromise);
}

ChannelFuture ChannelOutboundInvoker::write(Message&& message, const ChannelPromise& promise) {
    ChannelFuture future = promise.future();  // first: a listener may destroy the caller's promise
    if (commitTo(promise)) {
        origin_->passWrite(std::move(message), promise);
    }
    return future;
}

ChannelFuture ChannelOutboundInvoker::writeAndFlush(Message&& message,
                                                    const ChannelPromise& promise) {
    ChannelFuture future = write(std::move(message), promise);
    flush();
    return future;
}

}  // namespace eddy
