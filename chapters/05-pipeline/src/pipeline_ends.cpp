// The two handlers that every pipeline has. They have no state, so one of each serves all channels.

#include <eddy/channel.hpp>
#include <eddy/detail/farewell.hpp>

namespace eddy {

/// Where outbound operations end: it turns them into calls of the transport.
class detail::Head final : public ChannelHandler {
public:
    void bind(ChannelHandlerContext& ctx, const SocketAddress& local,
              const ChannelPromise& promise) override {
        ctx.channel().transport_->bind(local, promise);
    }

    void connect(ChannelHandlerContext& ctx, const SocketAddress& remote,
                 const ChannelPromise& promise) override {
        ctx.channel().transport_->connect(remote, promise);
    }

    void read(ChannelHandlerContext& ctx) override { ctx.channel().transport_->beginRead(); }

    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override {
        if (ctx.channel().isOpen()) {
            ctx.channel().writer_->write(std::move(message), promise);
        } else {
            ctx.channel().onWriteFailed(promise, std::make_exception_ptr(ClosedChannelException{}));
        }
    }

    void flush(ChannelHandlerContext& ctx) override {
        if (ctx.channel().isActive()) {
            ctx.channel().writer_->flush();
        } else if (ctx.channel().isOpen()) {
            ctx.channel().writer_->failAll(std::make_exception_ptr(
                std::system_error{std::make_error_code(std::errc::not_connected), "flush"}));
        }
    }

    void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
        afterFarewell(ctx.channel(), Farewell::Ending::Close,
                      [&channel = ctx.channel(), promise] { channel.transport_->close(promise); });
    }
};

/// Where inbound events end if no handler ended them.
class detail::Tail final : public ChannelHandler {
public:
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        ctx.channel().onUnhandledMessage(std::move(message));
    }

    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override {
        ctx.channel().onUnhandledException(cause);
    }

    void channelRegistered(ChannelHandlerContext& /*ctx*/) override {}
    void channelActive(ChannelHandlerContext& /*ctx*/) override {}
    void channelReadComplete(ChannelHandlerContext& /*ctx*/) override {}
    void userEventTriggered(ChannelHandlerContext& /*ctx*/, Message&& /*event*/) override {}
    void channelWritabilityChanged(ChannelHandlerContext& /*ctx*/) override {}
    void channelInactive(ChannelHandlerContext& /*ctx*/) override {}
    void channelUnregistered(ChannelHandlerContext& /*ctx*/) override {}
};

template <typename End>
ChannelHandlerContext ChannelPipeline::contextOfEnd(Channel& channel, const char* name) {
    // Never destroyed, since a loop may outlive `main`. So the pointer need not count its copies.
    static const auto& end = *new detail::NewHandler{
        std::shared_ptr<End>{std::shared_ptr<void>{}, new End}, detail::makeName(name)};
    return {channel, *end.handler, detail::NewHandler{end}};
}

ChannelPipeline::ChannelPipeline(Channel& channel)
    : ChannelInboundInvoker{&head_},
      ChannelOutboundInvoker{&tail_},
      head_{contextOfEnd<detail::Head>(channel, "head")},
      tail_{contextOfEnd<detail::Tail>(channel, "tail")} {
    head_.owners_ = tail_.owners_ = 1;  // they are members, so no link may delete them
    head_.mask_ = detail::kOutboundEvents;
    tail_.mask_ = detail::kInboundEvents;
    head_.next_ = Node{&tail_};
    tail_.prev_ = Node{&head_};
}

}  // namespace eddy
