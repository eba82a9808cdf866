#include "web_sockets.hpp"

#include "chat_member.hpp"

namespace eddy::ch13 {

void WebSocketEcho::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    if (message.is<TextWebSocketFrame>() || message.is<BinaryWebSocketFrame>()) {
        ctx.write(std::move(message));
    }
}

void TextAsLines::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    if (message.is<TextWebSocketFrame>()) {
        ByteBuf& text = message.as<TextWebSocketFrame>().content;
        if (text.readableBytes() <= ch09::kMaxChatLine) {
            ctx.fireChannelRead(std::move(text.writeBytes("\n")));
        }
    }
}

void TextAsLines::write(ChannelHandlerContext& ctx, Message&& message,
                        const ChannelPromise& promise) {
    auto& lines = message.as<ByteBuf>();
    ctx.write(TextWebSocketFrame{lines.slice(0, lines.readableBytes() - 1)}, promise);
}

void Heartbeat::handlerAdded(ChannelHandlerContext& ctx) {
    ctx.scheduleAtFixedRate([&ctx] { ctx.writeAndFlush(PingWebSocketFrame{}); }, period_, period_);
}

}  // namespace eddy::ch13
