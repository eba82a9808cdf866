#include <eddy/graceful_close.hpp>
#include <eddy/read_options.hpp>
#include <eddy/timeout_handlers.hpp>

namespace eddy {
namespace {

/// Goes first in the pipeline. It keeps new input from the other handlers, and turns their `close`
/// into: flush, end our stream, wait for the peer's end, close.
///
/// To close a socket that has input unread, or that gets some later, makes the kernel send a reset
/// and drop whatever it has not yet delivered. That is why this reads on to the very end.
class LingeringClose final : public ChannelHandler {
public:
    explicit LingeringClose(bool inputEnded) noexcept : inputEnded_{inputEnded} {}

    void channelRead(ChannelHandlerContext& /*ctx*/, Message&& /*message*/) override {}

    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override {
        if (event.is<ChannelInputShutdownEvent>()) {
            inputEnded_ = true;
            closeIfBothEnded(ctx);
        } else if (!event.is<ChannelInputShutdownReadComplete>()) {
            ctx.fireUserEventTriggered(std::move(event));
        }
    }

    void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
        // lab: begin close
        ctx.channel().closeFuture().addListener(
            [promise](const ChannelFuture&) { promise.trySuccess(); });
        if (std::exchange(closing_, true)) {
            return;
        }
        ctx.flush();
        ctx.channel().unsafe().writer().whenSent([this, handle = ctx.handle()] {
            if (handle->channel().isOpen()) {  // and so this handler has not been removed
                handle->channel().shutdownOutput();
                outputEnded_ = true;
                closeIfBothEnded(*handle);
            }
        });
        // lab: end close
    }

private:
    void closeIfBothEnded(ChannelHandlerContext& ctx) const {
        if (inputEnded_ && outputEnded_) {
            ctx.close();
        }
    }

    bool inputEnded_;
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
        channel.pipeline()
            .addFirst<LingeringClose>(channel.unsafe().isInputShutdown())
            .addLast<CloseOnDrainEvent>();
        channel.pipeline().fireUserEventTriggered(DrainEvent{});
        channel.setAutoRead(true);
    }
}

void closeWithin(Channel& channel, Delay timeout, const ChannelPromise& promise) {
    if (!channel.isOpen() || !channel.isRegistered()) {
        channel.close(promise);
        return;
    }
    const auto timedOut = std::make_shared<bool>(false);
    const Future<void> timer = channel.eventLoop().schedule(
        [kept = channel.shared_from_this(), timedOut] {
            *timedOut = true;
            kept->unsafe().close();
        },
        timeout);
    channel.closeFuture().addListener([timer, timedOut, promise](const ChannelFuture&) {
        timer.cancel();
        if (*timedOut) {
            promise.tryFailure(TimeoutException{"the peer was cut off at the deadline"});
        } else {
            promise.trySuccess();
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
        promise.trySuccess();  // the loop closed the channel when it ended
    }
    return promise.future();
}

ChannelFuture detail::closeAtOnce(Channel& channel) {
    const ChannelFuture closed = channel.close();
    if (channel.isRegistered()) {
        // A task, so that it comes after a graceful close that has yet to start.
        channel.unsafe().invokeLater([&channel] {
            if (channel.pipeline().get<LingeringClose>()) {
                channel.unsafe().close();
            }
        });
    }
    return closed;
}

}  // namespace eddy
