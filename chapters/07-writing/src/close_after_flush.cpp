#include <eddy/close_after_flush.hpp>
#include <eddy/read_options.hpp>

namespace eddy {
namespace {

/// Holds one close back until the writes before it have gone. It sits next to the head, so that
/// the close has passed every handler that the writes passed, and no encoder sees its marker.
class FlushBeforeClose final : public ChannelHandler {
public:
    void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
        ctx.pipeline().remove(*this);
        // Writes complete in order, so an empty one completes when all before it have.
        ctx.writeAndFlush(ByteBuf{}, ctx.newPromise())
            .addListener([promise](const ChannelFuture& flushed) {
                flushed.channel()->unsafe().transport->close(promise);
            });
    }
};

}  // namespace

ChannelFuture closeAfterFlush(Channel& channel) {
    channel.pipeline().addFirst<FlushBeforeClose>();
    return channel.close();
}

void CloseAfterLastReply::handlerAdded(ChannelHandlerContext& ctx) {
    if (ctx.channel().unsafe().reader) {  // an EmbeddedChannel has no input that could end
        ctx.channel().setOption(option::kAllowHalfClosure, true);
    }
}

void CloseAfterLastReply::userEventTriggered(ChannelHandlerContext& ctx, Message&& event) {
    const bool inputEnded = event.is<ChannelInputShutdownEvent>();
    ctx.fireUserEventTriggered(std::move(event));
    if (inputEnded) {
        closeAfterFlush(ctx.channel());
    }
}

}  // namespace eddy
