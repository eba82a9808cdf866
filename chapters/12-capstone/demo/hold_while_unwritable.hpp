#pragma once

#include <list>

#include <eddy/channel_handler.hpp>
#include <eddy/read_pause.hpp>

namespace eddy::ch12 {

/// While the channel is unwritable, it pauses reading and also keeps back what has been read
/// already. That matters when a small request can bring a large reply. User events keep their place
/// in the line, so that the end of the input cannot overtake the last requests.
class HoldWhileUnwritable final : public ChannelHandler {
public:
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override;
    void channelWritabilityChanged(ChannelHandlerContext& ctx) override;

private:
    struct Held {
        Message message;
        bool isEvent;
    };

    void release(ChannelHandlerContext& ctx);

    std::list<Held> held_;  // unlike a deque, it takes no memory while it is empty
    ReadPause pause_;
};

}  // namespace eddy::ch12
