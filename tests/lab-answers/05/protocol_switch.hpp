#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <eddy/channel.hpp>

namespace eddy::ch05 {

/// One protocol: how its clients begin, and a maker of its handler.
struct Route {
    std::string prefix;
    std::function<std::shared_ptr<ChannelHandler>()> make;
};

/// Serves several protocols on one port. Its messages are `ByteBuf`s.
class ProtocolSwitch final : public ChannelHandler {
public:
    /// No two routes have the same prefix. Add it before the channel is active.
    ProtocolSwitch(std::vector<Route> routes, Duration patience);

    // lab: begin state
    void channelActive(ChannelHandlerContext& ctx) override;
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void channelReadComplete(ChannelHandlerContext& ctx) override;
    void channelInactive(ChannelHandlerContext& /*ctx*/) override {}

private:
    bool mayGrowIntoAPrefix() const;
    const Route& bestRoute() const;
    void choose(ChannelHandlerContext& ctx, bool endsPass);

    std::vector<Route> routes_;
    Duration patience_;
    ByteBuf held_;
    // lab: end state
};

}  // namespace eddy::ch05
