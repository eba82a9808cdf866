#include <eddy/detail/write_watching.hpp>
#include <eddy/timeout_handlers.hpp>

namespace eddy {

void ReadTimeoutHandler::channelIdle(ChannelHandlerContext& ctx, IdleStateEvent event) {
    if (event.first) {
        ctx.fireExceptionCaught(std::make_exception_ptr(ReadTimeoutException{}));
        ctx.close();
    }
}

void WriteTimeoutHandler::write(ChannelHandlerContext& ctx, Message&& message,
                                const ChannelPromise& promise) {
    // lab: begin write
    if (timeout_.length() == Duration::zero()) {
        ctx.write(std::move(message), promise);
        return;
    }
    const ChannelFuture written = ctx.write(std::move(message), detail::unvoid(ctx, promise));
    if (written.isDone()) {
        return;
    }
    const Future<void> timer = ctx.executor().schedule(
        [handle = ctx.handle(), watching = watching_, written] {
            if (!written.isDone() && std::exchange(*watching, false)) {
                handle->fireExceptionCaught(std::make_exception_ptr(WriteTimeoutException{}));
                handle->close();
            }
        },
        timeout_);
    written.addListener([timer](const ChannelFuture&) { timer.cancel(); });
    // lab: end write
}

void WriteTimeoutHandler::handlerRemoved(ChannelHandlerContext& /*ctx*/) {
    *watching_ = false;
}

}  // namespace eddy
