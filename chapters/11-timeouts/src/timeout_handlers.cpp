#include <eddy/detail/limit_passed.hpp>
#include <eddy/detail/write_watching.hpp>
#include <eddy/owed_reply.hpp>
#include <eddy/timeout_handlers.hpp>

namespace eddy {
namespace {

/// While output is backed up, the next move is the peer's, whatever else holds.
bool isBackedUp(Channel& channel) {
    return channel.inEventLoop() && channel.unsafe().writer().isBackedUp();
}

bool peerWaitsForUs(Channel& channel) {
    const detail::Transport& transport = channel.unsafe();
    const bool unheard =
        transport.isReadingToTheEnd() || (!transport.isReading() && transport.unreadBytes() > 0);
    return !isBackedUp(channel) && (unheard || detail::owesReply(channel));
}

bool hasReasonToBeSilent(Channel& channel, Delay period) {
    if (!channel.inEventLoop()) {
        return false;
    }
    const std::optional<Duration> stuckFor = detail::sinceOutputMoved(channel);
    return (stuckFor && *stuckFor < period.length()) || peerWaitsForUs(channel);
}

void endForLateWrite(ChannelHandlerContext& ctx) {
    detail::endForLimit(ctx, std::make_exception_ptr(WriteTimeoutException{}),
                        detail::Report::BeforeClose);
}

}  // namespace

void ReadTimeoutHandler::write(ChannelHandlerContext& ctx, Message&& message,
                               const ChannelPromise& promise) {
    Channel& channel = ctx.channel();
    if (channel.inEventLoop() && detail::owesReply(channel) && !isBackedUp(channel)) {
        restartReaderTime(ctx);  // the peer was waiting for this, and its silence starts now
    }
    ctx.write(std::move(message), promise);
}

void ReadTimeoutHandler::channelIdle(ChannelHandlerContext& ctx, IdleStateEvent event) {
    // A reason that has gone since the last look may have gone only just now.
    const bool hadReason = !event.first && hadReason_ && !isBackedUp(ctx.channel());
    hadReason_ = hasReasonToBeSilent(ctx.channel(), timeout_);
    if (!hadReason && !hadReason_) {
        detail::endForLimit(ctx, std::make_exception_ptr(ReadTimeoutException{}),
                            detail::Report::BeforeClose);
    }
}

void WriteTimeoutHandler::write(ChannelHandlerContext& ctx, Message&& message,
                                const ChannelPromise& promise) {
    if (timeout_.length() == Duration::zero()) {
        ctx.write(std::move(message), promise);
        return;
    }
    const ChannelFuture written = ctx.write(std::move(message), detail::unvoid(ctx, promise));
    if (written.isDone()) {
        return;
    }
    const Future<void> timer = ctx.schedule(
        [written, &ctx] {
            if (!written.isDone()) {
                endForLateWrite(ctx);
            }
        },
        timeout_);
    written.addListener([timer](const ChannelFuture&) { timer.cancel(); });
}

}  // namespace eddy
