#pragma once

#include <optional>

#include <eddy/detail/websocket_frame_decoder.hpp>
#include <eddy/message_to_message_decoder.hpp>

namespace eddy::detail {

/// What WebSocket has above its frames: fragments, pings and the close. It turns frames into the
/// messages of <eddy/websocket_frames.hpp>, and those into bytes.
class WebSocketSession final : public MessageToMessageDecoder<WebSocketFrame> {
public:
    WebSocketSession(std::size_t maxMessageSize, Delay closeTimeout) noexcept
        : maxMessageSize_{maxMessageSize}, closeTimeout_{closeTimeout} {}

    void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override;
    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override;
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override;
    void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;

private:
    using Opcode = WebSocketFrame::Opcode;

    void decode(ChannelHandlerContext& ctx, WebSocketFrame&& frame,
                std::vector<Message>& out) override;
    void addFragment(WebSocketFrame&& frame, std::vector<Message>& out);
    void answerPing(ChannelHandlerContext& ctx);
    void sendClose(ChannelHandlerContext& ctx);
    void beginEnding(ChannelHandlerContext& ctx, CloseWebSocketFrame farewell);

    std::size_t maxMessageSize_;
    Delay closeTimeout_;
    std::optional<Opcode> kind_;  // of the message whose fragments are coming
    ByteBuf fragments_;
    std::optional<ByteBuf> unansweredPing_;
    CloseWebSocketFrame farewell_;
    bool ending_ = false;
    bool closeSent_ = false;
};

}  // namespace eddy::detail
