#pragma once

#include <eddy/channel_handler.hpp>
#include <eddy/detail/transport_listener.hpp>

namespace eddy::detail {

/// Where the pipeline meets the transport. As a listener it turns the transport's reports into
/// inbound events; as a handler it turns outbound operations into the transport's calls.
class Head final : public ChannelHandler, public TransportListener {
public:
    static constexpr const char* kName = "head";

    explicit Head(Channel& channel) noexcept : channel_{&channel} {}

    std::shared_ptr<void> keepAlive() override;
    bool isAutoRead() const noexcept override;
    void onRegistering() override;
    void onRegistered() override;
    void onActive() override;
    void onRead(Message&& message) override;
    void onReadComplete() override;
    void onError(const std::exception_ptr& cause) override;
    void onClosed(const std::exception_ptr& cause) override;
    void onInactive() override;
    void onUnregistered() override;

    void bind(ChannelHandlerContext& ctx, const SocketAddress& local,
              const ChannelPromise& promise) override;
    void connect(ChannelHandlerContext& ctx, const SocketAddress& remote,
                 const ChannelPromise& promise) override;
    void read(ChannelHandlerContext& ctx) override;
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override;
    void flush(ChannelHandlerContext& ctx) override;
    void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;

private:
    void readIfAutoRead();

    Channel* channel_;
};

/// Where inbound events end if no handler ended them.
class Tail final : public ChannelHandler {
public:
    static constexpr const char* kName = "tail";

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override;

    void channelRegistered(ChannelHandlerContext& /*ctx*/) override {}
    void channelActive(ChannelHandlerContext& /*ctx*/) override {}
    void channelReadComplete(ChannelHandlerContext& /*ctx*/) override {}
    void userEventTriggered(ChannelHandlerContext& /*ctx*/, Message&& /*event*/) override {}
    void channelWritabilityChanged(ChannelHandlerContext& /*ctx*/) override {}
    void channelInactive(ChannelHandlerContext& /*ctx*/) override {}
    void channelUnregistered(ChannelHandlerContext& /*ctx*/) override {}
};

}  // namespace eddy::detail
