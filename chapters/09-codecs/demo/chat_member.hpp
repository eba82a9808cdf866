#pragma once

#include <cstddef>
#include <optional>

#include <eddy/simple_channel_inbound_handler.hpp>

#include "chat_room.hpp"

namespace eddy::ch09 {

/// A longer line is dropped, and its sender stays.
inline constexpr std::size_t kMaxChatLine = 65536;

/// Says its channel's lines to the room. If the channel stays unwritable for `patience`, it closes
/// it.
class ChatMember final : public SimpleChannelInboundHandler<ByteBuf> {
public:
    ChatMember(ChatRoom& room, Delay patience) noexcept : room_{&room}, patience_{patience} {}

    void channelActive(ChannelHandlerContext& ctx) override;
    void channelReadComplete(ChannelHandlerContext& ctx) override;
    void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override;
    void channelInactive(ChannelHandlerContext& ctx) override;

private:
    void channelRead0(ChannelHandlerContext& ctx, ByteBuf&& line) override;
    void speak(ChannelHandlerContext& ctx);
    void cancelEviction();

    ChatRoom* room_;
    Delay patience_;
    ByteBuf unsaid_;
    ReadPause untilSaid_;
    std::optional<Future<void>> eviction_;
};

/// Makes `child` a member of `room`, which must outlive it.
void addChat(Channel& child, ChatRoom& room, Delay patience);

}  // namespace eddy::ch09
