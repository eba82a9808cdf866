#include <eddy/detail/websocket_frame_decoder.hpp>

namespace eddy::detail {
namespace {

constexpr unsigned kTopBit = 0x80;  // "final" in a header's first byte, and "masked" in its second
constexpr unsigned kReservedBits = 0x70;
constexpr std::size_t kMaskSize = 4;

void requireOfFrame(bool holds, const char* otherwise) {
    if (!holds) {
        throw WebSocketException{CloseWebSocketFrame::kProtocolError, otherwise};
    }
}

/// What a header's first two bytes say.
struct FrameStart {
    FrameStart(unsigned first, unsigned second)
        : opcode{first & 0x0FU}, length{second & ~kTopBit}, isFinal{(first & kTopBit) != 0} {
        requireOfFrame((first & kReservedBits) == 0, "a reserved bit is set");
        requireOfFrame(opcode % 8 <= 2, "the opcode is unknown");
        requireOfFrame((second & kTopBit) != 0, "a client's frame is not masked");
        requireOfFrame(!isControl() || isFinal, "a control frame is in fragments");
        requireOfFrame(!isControl() || length <= WebSocketFrame::kMostInAControlFrame,
                       "a control frame is too long");
    }

    bool isControl() const noexcept { return opcode >= 8; }

    /// How many more bytes the length takes.
    std::size_t lengthWidth() const noexcept {
        if (length == WebSocketFrame::kLongLength) {
            return 8;
        }
        return length == WebSocketFrame::kShortLength ? 2 : 0;
    }

    unsigned opcode;
    unsigned length;
    bool isFinal;
};

ByteBuf takeUnmasked(ByteBuf& in, std::size_t length) {
    const std::string_view mask = in.view().substr(0, kMaskSize);
    const std::string_view masked = in.view().substr(kMaskSize, length);
    ByteBuf payload = ByteBufAllocator::unpooled().buffer(length);
    const std::span<char> room = payload.writable();
    for (std::size_t i = 0; i < length; ++i) {
        room[i] = static_cast<char>(masked[i] ^ mask[i % kMaskSize]);
    }
    payload.commit(length);
    in.skipBytes(kMaskSize + length);
    return payload;
}

}  // namespace

void WebSocketFrameDecoder::decode(ChannelHandlerContext& /*ctx*/, ByteBuf& in,
                                   std::vector<Message>& out) {
    if (failed_) {
        in.skipBytes(in.readableBytes());
        return;
    }
    failed_ = true;  // unless it returns
    takeFrame(in, out);
    failed_ = false;
}

void WebSocketFrameDecoder::takeFrame(ByteBuf& in, std::vector<Message>& out) const {
    if (in.readableBytes() < 2) {
        return;
    }
    const FrameStart start{in.getU8(0), in.getU8(1)};
    const std::size_t width = start.lengthWidth();
    if (in.readableBytes() < 2 + width) {
        return;
    }
    const std::uint64_t length =
        width == 0 ? start.length : in.getUnsigned(2, width, std::endian::big);
    requireOfFrame(width == 0 || length >= (width == 2 ? 126U : 65536U),
                   "a length takes more bytes than it needs");
    if (!start.isControl() && length > maxPayload_) {
        throw WebSocketException{CloseWebSocketFrame::kTooBig, "the message is too long"};
    }
    if (in.readableBytes() >= 2 + width + kMaskSize + length) {
        in.skipBytes(2 + width);
        out.emplace_back(WebSocketFrame{static_cast<WebSocketFrame::Opcode>(start.opcode),
                                        start.isFinal, takeUnmasked(in, length)});
    }
}

}  // namespace eddy::detail
