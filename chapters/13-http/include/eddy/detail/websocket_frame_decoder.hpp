#pragma once

#include <cstdint>

#include <eddy/byte_to_message_decoder.hpp>
#include <eddy/websocket_frames.hpp>

namespace eddy::detail {

/// One frame as RFC 6455 has it, unmasked.
struct WebSocketFrame {
    enum class Opcode : std::uint8_t {
        Continuation = 0,
        Text = 1,
        Binary = 2,
        Close = 8,
        Ping = 9,
        Pong = 10,
    };

    static constexpr std::size_t kMostInAControlFrame = 125;

    /// The values of a header's second byte that mean "the length is in the next 2 bytes", or 8.
    static constexpr std::uint8_t kShortLength = 126;
    static constexpr std::uint8_t kLongLength = 127;

    Opcode opcode;
    bool isFinal;
    ByteBuf payload;
};

/// Cuts a client's bytes into frames. A bad one gives one WebSocketException, as soon as its header
/// shows that, and all that follows is dropped.
class WebSocketFrameDecoder final : public ByteToMessageDecoder {
public:
    explicit WebSocketFrameDecoder(std::size_t maxPayload) noexcept : maxPayload_{maxPayload} {}

private:
    void decode(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) override;
    void takeFrame(ByteBuf& in, std::vector<Message>& out) const;

    std::size_t maxPayload_;
    bool failed_ = false;
};

}  // namespace eddy::detail
