#include <eddy/channel.hpp>
#include <eddy/detail/limit_passed.hpp>

namespace eddy::detail {
namespace {

struct LimitPassed {
    bool already = false;
};

}  // namespace

void endForLimit(ChannelHandlerContext& ctx, const std::exception_ptr& cause, Report when) {
    Channel& channel = ctx.channel();
    if (!channel.inEventLoop()) {
        channel.unsafe().invokeLater(
            [handle = ctx.handle(), cause, when] { endForLimit(*handle, cause, when); });
        return;
    }
    // An exceptionCaught that writes a last word would pass the limit again.
    if (!channel.isOpen() || std::exchange(partsOf(channel).part<LimitPassed>().already, true)) {
        return;
    }
    if (when == Report::BeforeClose) {
        ctx.fireExceptionCaught(cause);
    }
    ctx.close();
    channel.unsafe().close();
    if (when == Report::AfterClose) {
        ctx.fireExceptionCaught(cause);
    }
}

}  // namespace eddy::detail
