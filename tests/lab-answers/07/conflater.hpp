#pragma once

#include <list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <eddy/channel.hpp>
#include <eddy/owed_reply.hpp>

namespace eddy::ch07 {

/// The newest value of something, such as one share's price.
struct Update {
    std::string key;
    ByteBuf bytes;
};

/// Sends a slow peer only the newest of each key's updates.
class Conflater final : public ChannelHandler {
public:
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override;

    // lab: begin state
    void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
    void handlerRemoved(ChannelHandlerContext& ctx) override;

private:
    struct Waiting {
        std::optional<std::string> key;
        Message message;
        std::vector<ChannelPromise> promises;
    };

    Waiting& placeFor(const std::optional<std::string>& key);
    void drain(ChannelHandlerContext& ctx);
    void sendFirst(ChannelHandlerContext& ctx);

    std::list<Waiting> waiting_;
    std::map<std::string, Waiting*> replaceable_;  // the updates behind the last other message
    OwedReply owed_;
    bool draining_ = false;
    // lab: end state
};

}  // namespace eddy::ch07
