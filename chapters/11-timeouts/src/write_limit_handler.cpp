#include <eddy/channel.hpp>
#include <eddy/write_limit_handler.hpp>

namespace eddy {

void WriteLimitHandler::write(ChannelHandlerContext& ctx, Message&& message,
                              const ChannelPromise& promise) {
    if (ctx.channel().isOpen() && ctx.channel().pendingWriteBytes() > limit_) {
        // The close comes first, so that an exceptionCaught which writes cannot get here again.
        ctx.close();
        ctx.fireExceptionCaught(std::make_exception_ptr(WriteLimitException{limit_}));
    }
    ctx.write(std::move(message), promise);
}

}  // namespace eddy
