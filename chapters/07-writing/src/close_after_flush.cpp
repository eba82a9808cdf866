#include <eddy/close_after_flush.hpp>
#include <eddy/read_options.hpp>

namespace eddy {
namespace {

/// Holds one close back until the writes before it have gone. It sits next to the head, so that
/// the close has passed every handler that the writes passed.
class FlushBeforeClose final : public ChannelHandler {
public:
    void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
        ctx.pipeline().remove(*this);
        ctx.flush();
        detail::Transport& transport = ctx.channel().unsafe();
        transport.writer().whenSent([&transport, promise] { transport.close(promise); });
    }
};

}  // namespace

ChannelFuture closeAfterFlush(Channel& channel) {
    channel.pipeline().addFirst<FlushBeforeClose>();
    return channel.close();
}

void CloseAfterLastReply::handlerAdded(ChannelHandlerContext& ctx) {
    // Not `setOption`, which would throw for a channel that has no input to end.
    detail::OptionRequest allow{option::kAllowHalfClosure, true};
    ctx.channel().unsafe().serve(allow);
}

void CloseAfterLastReply::userEventTriggered(ChannelHandlerContext& ctx, Message&& event) {
    const bool inputEnded = event.is<ChannelInputShutdownEvent>();
    ctx.fireUserEventTriggered(std::move(event));
    if (inputEnded) {
        closeAfterFlush(ctx.channel());
    }
}

}  // namespace eddy
