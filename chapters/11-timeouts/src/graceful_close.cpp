#include <eddy/graceful_close.hpp>
#include <eddy/owed_reply.hpp>
#include <eddy/read_options.hpp>

namespace eddy {

// lab: begin lingering
namespace {

/// Goes first in the pipeline. It keeps new input from the other handlers, and turns their `close`
/// into: finish the replies, end our stream, wait for the peer's end, close.
///
/// To close a socket that has input unread, or that gets some later, makes the kernel send a reset
/// and drop whatever it has not yet delivered. That is why this reads on to the very end.
class LingeringClose final : public ChannelHandler {
public:
    void handlerAdded(ChannelHandlerContext& ctx) override {
        inputEnded_ = ctx.channel().unsafe().isInputShutdown();
        untilEventArrives_ = OwedReply{ctx};
    }

    void channelRead(ChannelHandlerContext& /*ctx*/, Message&& /*message*/) override {}
    void channelReadComplete(ChannelHandlerContext& /*ctx*/) override {}

    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override {
        if (event.is<ChannelInputShutdownEvent>()) {
            inputEnded_ = true;
            closeIfBothEnded(ctx);
        } else if (!event.is<ChannelInputShutdownReadComplete>()) {
            ctx.fireUserEventTriggered(std::move(event));
        }
    }

    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override {
        if (outputEnded_ && ctx.channel().unsafe().writer().isOutputShutdown()) {
            ctx.channel().unsafe().markCut();  // a reply that nobody said was owed, and too late
        }
        ctx.write(std::move(message), promise);
    }

    void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
        untilEventArrives_.release();
        ctx.channel().closeFuture().addListener(
            [promise](const ChannelFuture&) { promise.trySuccess(); });
        if (std::exchange(closing_, true)) {
            return;
        }
        detail::afterLastReply(ctx.channel(), [this, handle = ctx.handle()] {
            if (handle->channel().isOpen()) {  // and so this handler has not been removed
                endOutput(*handle);
                closeIfBothEnded(*handle);
            }
        });
    }

private:
    void endOutput(ChannelHandlerContext& ctx) {
        outputEnded_ = true;
        if (!ctx.channel().unsafe().writer().isOutputShutdown() &&
            ctx.channel().shutdownOutput().cause()) {
            ctx.channel().abort();  // the peer has gone, and we cannot know what it had read
        }
    }

    void closeIfBothEnded(ChannelHandlerContext& ctx) const {
        if (inputEnded_ && outputEnded_) {
            ctx.close();
        }
    }

    OwedReply untilEventArrives_;
    bool inputEnded_ = false;
    bool outputEnded_ = false;
    bool closing_ = false;
};

/// Goes last in the pipeline. Its `close` follows the last reply through the outbound handlers.
class CloseOnDrainEvent final : public ChannelHandler {
public:
    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override {
        if (event.is<DrainEvent>()) {
            ctx.close();
        } else {
            ctx.fireUserEventTriggered(std::move(event));
        }
    }
};

void startDraining(Channel& channel) {
    detail::OptionRequest allowHalfClosure{option::kAllowHalfClosure, true};
    channel.unsafe().serve(allowHalfClosure);
    if (!allowHalfClosure.isServed() || !channel.isActive()) {
        channel.close();  // it is not a connection
    } else if (!channel.pipeline().get<LingeringClose>()) {
        channel.pipeline().addFirst<LingeringClose>().addLast<CloseOnDrainEvent>();
        channel.unsafe().readToTheEnd();  // whoever has paused reading, or turned autoRead off
        channel.pipeline().fireUserEventTriggered(DrainEvent{});
    }
}

/// Until our own stream has ended there may be more to say, so the peer must see a failure.
void cutDrainShort(Channel& channel) {
    if (!channel.pipeline().get<LingeringClose>()) {
        return;
    }
    if (channel.isOpen() && channel.unsafe().writer().isOutputShutdown()) {
        channel.unsafe().markCut();  // the peer has not yet shown that it had it all
        channel.unsafe().close();
    } else {
        channel.unsafe().abort();
    }
}

void reportHowItEnded(const Channel& channel, const ChannelPromise& promise) {
    if (channel.unsafe().wasCut()) {
        promise.tryFailure(ClosedChannelException{"the peer may not have had every reply whole"});
    } else {
        promise.trySuccess();
    }
}

void closeWithin(Channel& channel, Delay timeout, const ChannelPromise& promise) {
    if (!channel.isOpen() || !channel.isRegistered()) {
        channel.close().addListener([promise](const ChannelFuture& closed) {
            reportHowItEnded(*closed.channel(), promise);
        });
        return;
    }
    const auto timedOut = std::make_shared<bool>(false);
    const Future<void> timer = channel.eventLoop().schedule(
        [kept = channel.shared_from_this(), timedOut] {
            *timedOut = true;
            kept->unsafe().close();
        },
        timeout);
    channel.closeFuture().addListener([timer, timedOut, promise](const ChannelFuture& closed) {
        timer.cancel();
        if (*timedOut) {
            promise.tryFailure(TimeoutException{"the peer was cut off at the deadline"});
        } else {
            reportHowItEnded(*closed.channel(), promise);
        }
    });
    startDraining(channel);
}

}  // namespace

ChannelFuture closeGracefully(Channel& channel, Delay timeout) {
    const ChannelPromise promise = channel.newPromise();
    const auto start = [&channel, timeout, promise] { closeWithin(channel, timeout, promise); };
    // A task even on the loop: a handler that calls this may have more frames of its read to come.
    if (channel.unsafe().loop() == nullptr) {
        start();
    } else if (!channel.unsafe().invokeLater(start)) {
        reportHowItEnded(channel, promise);  // the loop closed the channel when it ended
    }
    return promise.future();
}

ChannelFuture detail::closeAtOnce(Channel& channel) {
    if (channel.isRegistered()) {
        if (channel.inEventLoop()) {
            cutDrainShort(channel);
        }
        // A task too, so that it comes after a graceful close that has yet to start.
        channel.unsafe().invokeLater([&channel] { cutDrainShort(channel); });
    }
    return channel.close();
}
// lab: end lingering

}  // namespace eddy
