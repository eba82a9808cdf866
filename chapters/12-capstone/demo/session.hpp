#pragma once

#include <eddy/channel_handler.hpp>

#include "command.hpp"
#include "request.hpp"
#include "store.hpp"

namespace eddy::ch12 {

/// Answers one connection's requests, in order. The replies to one pass's reads go out together.
class Session final : public ChannelHandler {
public:
    /// Replies are written once they pass this size, so that the channel's water marks see them.
    static constexpr std::size_t kBatchBytes = std::size_t{16} * 1024;

    explicit Session(Store& store) noexcept : store_{&store} {}

    void handlerAdded(ChannelHandlerContext& ctx) override;
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void channelReadComplete(ChannelHandlerContext& ctx) override;
    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override;

private:
    /// Adds the reply to a Request or a ProtocolError.
    void answer(const Message& message);
    void writeReplies(ChannelHandlerContext& ctx);

    Store* store_;
    Client client_;
    Replies replies_;
    std::vector<std::string_view> words_;  // kept between requests for its memory
};

}  // namespace eddy::ch12
