#pragma once

#include <memory>

#include <eddy/channel.hpp>

namespace eddy::ch08 {

/// One half of a proxied connection: what its own channel reads, it writes to `other`. Both
/// channels are on one loop and allow half-closure, and each has a Relay.
class Relay final : public ChannelHandler {
public:
    explicit Relay(std::shared_ptr<Channel> other) noexcept : other_{std::move(other)} {}

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void channelReadComplete(ChannelHandlerContext& ctx) override;
    void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override;
    void channelInactive(ChannelHandlerContext& ctx) override;

private:
    std::shared_ptr<Channel> other_;
    ReadPause otherPaused_;
    bool inputEnded_ = false;
    bool outputEnded_ = false;
};

}  // namespace eddy::ch08
