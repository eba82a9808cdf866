#include <array>

#include <eddy/detail/websocket_wire.hpp>

namespace eddy::detail {
namespace {

/// Whether a Close frame may carry it. The gaps are reserved, or only for reporting.
bool isCloseCode(std::uint16_t code) noexcept {
    return (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) ||
           (code >= 3000 && code <= 4999);
}

Outgoing finalFrame(ByteBufAllocator& allocator, WebSocketFrame::Opcode opcode, ByteBuf payload) {
    const std::size_t length = payload.readableBytes();
    if (opcode >= WebSocketFrame::Opcode::Close && length > WebSocketFrame::kMostInAControlFrame) {
        throw EncoderException{"a control frame holds at most 125 bytes"};
    }
    ByteBuf header = allocator.buffer(10);
    header.writeU8(0x80U | static_cast<unsigned>(opcode));
    if (length < WebSocketFrame::kShortLength) {
        header.writeU8(length);
    } else if (length <= 0xFFFF) {
        header.writeU8(WebSocketFrame::kShortLength).writeU16(length);
    } else {
        header.writeU8(WebSocketFrame::kLongLength).writeU64(length);
    }
    Outgoing frame{allocator};
    frame << header.view();
    frame.addBody(std::move(payload));
    return frame;
}

ByteBuf payloadOf(const CloseWebSocketFrame& close) {
    ByteBuf payload;
    if (close.code != CloseWebSocketFrame::kNoCode) {
        if (!isCloseCode(close.code) || !isUtf8(close.reason)) {
            throw EncoderException{"a Close frame needs a code that may be sent, and UTF-8"};
        }
        payload.writeU16(close.code).writeBytes(close.reason);
    }
    return payload;
}

/// Takes one character of two to four bytes, and says whether it is well formed.
bool takeLongCharacter(std::string_view& text) noexcept {
    constexpr std::array<unsigned, 5> kLeastFor{0, 0, 0x80, 0x800, 0x10000};
    const auto lead = static_cast<unsigned char>(text[0]);
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length < 2 || length > 4 || length > text.size()) {
        return false;
    }
    unsigned value = lead & (0x7FU >> length);
    for (const char c : text.substr(1, length - 1)) {
        const auto byte = static_cast<unsigned char>(c);
        if (std::countl_one(byte) != 1) {
            return false;
        }
        value = (value << 6U) | (byte & 0x3FU);
    }
    text.remove_prefix(length);
    return value >= kLeastFor[length] && value <= 0x10FFFF && (value < 0xD800 || value > 0xDFFF);
}

}  // namespace

Outgoing encodeFrame(ByteBufAllocator& allocator, Message&& message) {
    using Opcode = WebSocketFrame::Opcode;
    const auto frame = [&allocator](Opcode opcode, ByteBuf& payload) {
        return finalFrame(allocator, opcode, std::move(payload));
    };
    if (message.is<TextWebSocketFrame>()) {
        if (!isUtf8(message.as<TextWebSocketFrame>().content.view())) {
            throw EncoderException{"a TextWebSocketFrame must be UTF-8"};
        }
        return frame(Opcode::Text, message.as<TextWebSocketFrame>().content);
    }
    if (message.is<BinaryWebSocketFrame>()) {
        return frame(Opcode::Binary, message.as<BinaryWebSocketFrame>().content);
    }
    if (message.is<PingWebSocketFrame>()) {
        return frame(Opcode::Ping, message.as<PingWebSocketFrame>().content);
    }
    if (message.is<PongWebSocketFrame>()) {
        return frame(Opcode::Pong, message.as<PongWebSocketFrame>().content);
    }
    if (message.is<CloseWebSocketFrame>()) {
        return finalFrame(allocator, Opcode::Close, payloadOf(message.as<CloseWebSocketFrame>()));
    }
    throw EncoderException{"a WebSocket can send only its own frames, and not this " +
                           typeName(message.type())};
}

CloseWebSocketFrame closeFrameIn(ByteBuf payload) {
    if (!payload.isReadable()) {
        return {CloseWebSocketFrame::kNoCode};
    }
    if (payload.readableBytes() < 2 || !isCloseCode(payload.getU16())) {
        throw WebSocketException{CloseWebSocketFrame::kProtocolError, "the close code is invalid"};
    }
    const std::uint16_t code = payload.readU16();
    if (!isUtf8(payload.view())) {
        throw WebSocketException{CloseWebSocketFrame::kInvalidText, "the reason is not UTF-8"};
    }
    return {code, payload.toString()};
}

bool isUtf8(std::string_view text) noexcept {
    while (!text.empty()) {
        if (static_cast<unsigned char>(text[0]) < 0x80) {
            text.remove_prefix(1);
        } else if (!takeLongCharacter(text)) {
            return false;
        }
    }
    return true;
}

}  // namespace eddy::detail
