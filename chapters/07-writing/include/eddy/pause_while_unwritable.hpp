#pragma once

#include <eddy/channel_handler.hpp>
#include <eddy/read_pause.hpp>

namespace eddy {

/// Stops reading while the channel is unwritable, so that a peer which sends requests and does not
/// read the replies is held back by TCP, and cannot fill our memory. It belongs on the loop.
class PauseWhileUnwritable final : public ChannelHandler {
public:
    void handlerAdded(ChannelHandlerContext& ctx) override;
    void handlerRemoved(ChannelHandlerContext& ctx) override;
    void channelWritabilityChanged(ChannelHandlerContext& ctx) override;

private:
    // lab: begin state
    void update(Channel& channel);

    ReadPause pause_;
    // lab: end state
};

}  // namespace eddy
