#pragma once

#include <string>
#include <string_view>

#include <eddy/channel_handler.hpp>
#include <eddy/log.hpp>

namespace eddy {

/// Logs each event and operation that passes its place, and changes nothing. It is sharable.
/// A line looks like: channel 3 LoggingHandler#0 channelRead "ping"
class LoggingHandler : public ChannelHandler {
public:
    explicit LoggingHandler(LogLevel level = LogLevel::Info) noexcept : level_{level} {}

    bool isSharable() const noexcept override { return true; }

    void handlerAdded(ChannelHandlerContext& ctx) override;
    void handlerRemoved(ChannelHandlerContext& ctx) override;
    void channelRegistered(ChannelHandlerContext& ctx) override;
    void channelActive(ChannelHandlerContext& ctx) override;
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void channelReadComplete(ChannelHandlerContext& ctx) override;
    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override;
    void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override;
    void channelInactive(ChannelHandlerContext& ctx) override;
    void channelUnregistered(ChannelHandlerContext& ctx) override;
    void bind(ChannelHandlerContext& ctx, const SocketAddress& local,
              const ChannelPromise& promise) override;
    void connect(ChannelHandlerContext& ctx, const SocketAddress& remote,
                 const ChannelPromise& promise) override;
    void read(ChannelHandlerContext& ctx) override;
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override;
    void flush(ChannelHandlerContext& ctx) override;
    void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;

protected:
    /// Writes one line. `detail` may be empty. Override it to send the lines somewhere else.
    virtual void log(ChannelHandlerContext& ctx, std::string_view callback,
                     const std::string& detail);

private:
    LogLevel level_;
};

}  // namespace eddy
