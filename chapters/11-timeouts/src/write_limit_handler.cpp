#include <eddy/channel.hpp>
#include <eddy/detail/limit_passed.hpp>
#include <eddy/write_limit_handler.hpp>

namespace eddy {

void WriteLimitHandler::write(ChannelHandlerContext& ctx, Message&& message,
                              const ChannelPromise& promise) {
    if (ctx.channel().isOpen() && ctx.channel().pendingWriteBytes() > limit_) {
        detail::endForLimit(ctx, std::make_exception_ptr(WriteLimitException{limit_}),
                            detail::Report::AfterClose);
    }
    ctx.write(std::move(message), promise);
}

}  // namespace eddy
