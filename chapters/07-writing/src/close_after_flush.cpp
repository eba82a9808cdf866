#include <sys/socket.h>

#include <array>

#include <eddy/close_after_flush.hpp>
#include <eddy/detail/farewell.hpp>
#include <eddy/owed_reply.hpp>
#include <eddy/read_options.hpp>

namespace eddy {
namespace {

/// To close a socket with input unread is to reset it, and the kernel then drops the reply's tail.
void discardUnreadInput(const detail::Transport& transport) {
    std::array<char, 16384> room;
    std::size_t left = transport.isInputShutdown() ? 0 : transport.unreadBytes();
    const int fd = transport.fd();
    while (left > 0 && fd >= 0) {
        const ssize_t size = ::recv(fd, room.data(), room.size(), MSG_DONTWAIT);
        left -= size > 0 ? std::min(left, static_cast<std::size_t>(size)) : left;
    }
}

void flushThenClose(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
    detail::Transport& transport = ctx.channel().unsafe();
    ctx.flush();
    transport.writer().flushNoMore();  // or the close could fall in the middle of a later message
    transport.writer().whenSent([&transport, promise] {
        discardUnreadInput(transport);
        transport.close(promise);
    });
}

void farewellThenClose(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
    detail::afterFarewell(ctx.channel(), detail::Farewell::Ending::CloseAfterFlush,
                          [handle = ctx.handle(), promise] { flushThenClose(*handle, promise); });
}

/// Holds one close back until the writes before it have gone. It sits next to the head, so that
/// the close has passed every handler that the writes passed.
class FlushBeforeClose final : public ChannelHandler {
public:
    void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
        ctx.pipeline().remove(*this);
        if (ctx.channel().unsafe().owedReplies() == 0) {
            farewellThenClose(ctx, promise);
        } else {
            detail::whenNothingOwed(ctx.channel(), [handle = ctx.handle(), promise] {
                farewellThenClose(*handle, promise);
            });
        }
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
        detail::afterLastReply(ctx.channel(),
                               [&channel = ctx.channel()] { closeAfterFlush(channel); });
    }
}

}  // namespace eddy
