#include <algorithm>

#include <eddy/channel.hpp>
#include <eddy/detail/write_watching.hpp>
#include <eddy/idle_state_handler.hpp>

namespace eddy {

// lab: begin watching
namespace {

bool isOn(Delay period) noexcept {
    return period.length() > Duration::zero();
}

Delay atLeastOneMillisecond(Delay period) noexcept {
    return isOn(period) ? std::max<Duration>(period.length(), std::chrono::milliseconds{1})
                        : period;
}

}  // namespace

IdleStateHandler::IdleStateHandler(const IdleTimes& times)
    : watches_{Watch{IdleState::ReaderIdle, atLeastOneMillisecond(times.reader)},
               Watch{IdleState::WriterIdle, atLeastOneMillisecond(times.writer)},
               Watch{IdleState::AllIdle, atLeastOneMillisecond(times.all)}},
      watchesWrites_{isOn(times.writer) || isOn(times.all)},
      observeOutput_{times.observeOutput} {}

void IdleStateHandler::handlerAdded(ChannelHandlerContext& ctx) {
    if (ctx.channel().isActive()) {
        start(ctx);  // channelActive may have passed already
    }
}

void IdleStateHandler::channelActive(ChannelHandlerContext& ctx) {
    start(ctx);
    ctx.fireChannelActive();
}

// Traffic only notes the time. Moving a timer for each message would cost far more.

void IdleStateHandler::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    reading_ = true;
    restartReaderTime(ctx);  // here too, since a handler before us may end the next event
    ctx.fireChannelRead(std::move(message));
}

void IdleStateHandler::channelReadComplete(ChannelHandlerContext& ctx) {
    if (std::exchange(reading_, false)) {
        restartReaderTime(ctx);
    }
    ctx.fireChannelReadComplete();
}

void IdleStateHandler::restartReaderTime(ChannelHandlerContext& ctx) {
    lastRead_ = ctx.executor().now();
}

void IdleStateHandler::write(ChannelHandlerContext& ctx, Message&& message,
                             const ChannelPromise& promise) {
    if (!watchesWrites_) {
        ctx.write(std::move(message), promise);
        return;
    }
    ctx.write(std::move(message), detail::unvoid(ctx, promise))
        .addListener([lastWrite = lastWrite_, executor = ctx.executor().shared_from_this()](
                         const ChannelFuture&) { *lastWrite = executor->now(); });
}

void IdleStateHandler::start(ChannelHandlerContext& ctx) {
    if (std::exchange(started_, true)) {
        return;
    }
    lastRead_ = ctx.executor().now();
    *lastWrite_ = lastRead_;
    for (Watch& watch : watches_) {
        if (isOn(watch.period)) {
            arm(ctx, watch, watch.period);
        }
    }
}

void IdleStateHandler::arm(ChannelHandlerContext& ctx, Watch& watch, Delay delay) {
    // The references are safe, since a context's timers end with its handler.
    ctx.schedule([this, &ctx, &watch] { check(ctx, watch); }, delay);
}

void IdleStateHandler::check(ChannelHandlerContext& ctx, Watch& watch) {
    if (!ctx.channel().isOpen()) {
        return;
    }
    const TimePoint now = ctx.executor().now();
    const TimePoint activity = lastActivity(ctx, watch.state);
    if (const TimePoint due = watch.period.after(activity); due > now) {
        arm(ctx, watch, due - now);
        return;
    }
    arm(ctx, watch, watch.period);  // first, so that a handler which closes the channel cancels it
    const bool first = activity >= std::exchange(watch.lastReported, now);
    try {
        channelIdle(ctx, {watch.state, first});
    } catch (...) {
        ctx.fireExceptionCaught(std::current_exception());
    }
}

TimePoint IdleStateHandler::lastActivity(ChannelHandlerContext& ctx, IdleState state) const {
    if (state == IdleState::ReaderIdle) {
        return lastRead_;
    }
    TimePoint write = *lastWrite_;
    if (const auto since =
            observeOutput_ ? detail::sinceOutputMoved(ctx.channel()) : std::nullopt) {
        write = std::max(write, ctx.executor().now() - *since);
    }
    return state == IdleState::WriterIdle ? write : std::max(write, lastRead_);
}
// lab: end watching

void IdleStateHandler::channelIdle(ChannelHandlerContext& ctx, IdleStateEvent event) {
    ctx.fireUserEventTriggered(event);
}

}  // namespace eddy
