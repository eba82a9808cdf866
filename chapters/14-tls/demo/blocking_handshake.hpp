#pragma once

#include <eddy/channel.hpp>
#include <eddy/ssl_context.hpp>

namespace eddy::ch14 {

/// The handshake as a threaded server does it: read and write the socket until it is done.
class BlockingHandshake final : public ChannelHandler {
public:
    explicit BlockingHandshake(SslContext context) noexcept : context_{std::move(context)} {}

    void channelActive(ChannelHandlerContext& ctx) override;
    void channelRead(ChannelHandlerContext& /*ctx*/, Message&& /*message*/) override {}

private:
    SslContext context_;
};

}  // namespace eddy::ch14
