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

void requireOnLoop(const ChannelHandlerContext& ctx) {
    if (&ctx.executor() != &ctx.channel().eventLoop()) {
        throw std::logic_error{ctx.name() +
                               " works only on the channel's loop: add it with no group"};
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

}  // namespace eddy::detail
