#include <eddy/channel.hpp>
#include <eddy/detail/handler_errors.hpp>
#include <eddy/detail/trace.hpp>
#include <eddy/log.hpp>

namespace eddy::detail {

std::exception_ptr blameCurrentException(const ChannelHandlerContext& ctx) {
    try {
        throw;
    } catch (const MessageTypeException& mismatch) {
        return std::make_exception_ptr(
            MessageTypeException{"handler " + ctx.name() + " " + mismatch.what()});
    } catch (...) {
        return std::current_exception();
    }
}

void reportException(ChannelHandlerContext& ctx, ChannelHandler* handler,
                     const std::exception_ptr& cause) noexcept {
    if (handler == nullptr) {
        ctx.fireExceptionCaught(cause);
        return;
    }
    EDDY_TRACE_SPAN("exceptionCaught", {"channel", ctx.channel().id()}, {"handler", ctx.name()},
                    {"message", describe(cause)});
    try {
        handler->exceptionCaught(ctx, cause);
    } catch (...) {
        routeCurrentException(ctx, handler, Event::ExceptionCaught);
    }
}

void routeCurrentException(ChannelHandlerContext& ctx, ChannelHandler* handler,
                           Event event) noexcept {
    if (event == Event::ExceptionCaught) {
        logCurrentException("exceptionCaught in " + ctx.name());
    } else {
        reportException(ctx, handler, blameCurrentException(ctx));
    }
}

void failOperation(Channel& channel, const Promise<void>& promise,
                   const std::exception_ptr& cause) {
    ChannelParts& parts = channel.unsafe();
    if (!promise.isVoid()) {
        if (!promise.tryFailure(cause) && !promise.future().isCancelled()) {
            log(LogLevel::Warning,
                "an operation failed after its promise had completed: " + describe(cause));
        }
    } else if (!parts.transport->inEventLoop()) {
        parts.transport->invokeLater([&channel, cause] { failOperation(channel, {}, cause); });
    } else if (!parts.failureReported && channel.isRegistered()) {
        // An exceptionCaught that writes must not set off another, and a closed channel's
        // thousand failed writes are one piece of news.
        const bool wasOpen = channel.isOpen();
        parts.failureReported = true;
        channel.pipeline().fireExceptionCaught(cause);
        parts.failureReported = !wasOpen;
    } else if (channel.isOpen()) {
        log(LogLevel::Warning, "a write failed and no handler could be told: " + describe(cause));
    }
}

}  // namespace eddy::detail
