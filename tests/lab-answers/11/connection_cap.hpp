#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include <eddy/channel.hpp>

namespace eddy::ch11 {

/// Makes room for new connections by closing the quietest. One instance serves all the loops.
class ConnectionCap final : public ChannelHandler {
public:
    /// `limit` is at least 1. `timeToLeave` is for each graceful close.
    ConnectionCap(std::size_t limit, Duration timeToLeave);

    bool isSharable() const noexcept override { return true; }

    /// How many connections count. Any thread.
    std::size_t size() const;

    // lab: begin state
    void handlerAdded(ChannelHandlerContext& ctx) override;
    void handlerRemoved(ChannelHandlerContext& ctx) override;
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;

private:
    class Roll;

    std::shared_ptr<Roll> roll_;  // a task that asks a connection may outlive this handler
    // lab: end state
};

}  // namespace eddy::ch11
