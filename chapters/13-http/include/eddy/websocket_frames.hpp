#pragma once

#include <cstdint>
#include <string>

#include <eddy/byte_buf.hpp>
#include <eddy/codec_exceptions.hpp>

namespace eddy {

/// A whole message of UTF-8, in however many fragments it came.
struct TextWebSocketFrame {
    ByteBuf content;
};

/// A whole message of any bytes.
struct BinaryWebSocketFrame {
    ByteBuf content;
};

/// Write one, of at most 125 bytes, and the peer answers with a pong. Its own pings are answered
/// for you.
struct PingWebSocketFrame {
    ByteBuf content;
};

struct PongWebSocketFrame {
    ByteBuf content;
};

/// The last frame in its direction. Write one to end the connection in good order. If the peer's
/// comes first, it is passed on, and answered for you.
struct CloseWebSocketFrame {
    static constexpr std::uint16_t kNormal = 1000;
    static constexpr std::uint16_t kGoingAway = 1001;
    static constexpr std::uint16_t kProtocolError = 1002;
    /// It stands for a frame with no code and no reason.
    static constexpr std::uint16_t kNoCode = 1005;
    static constexpr std::uint16_t kInvalidText = 1007;
    static constexpr std::uint16_t kTooBig = 1009;

    std::uint16_t code = kNormal;
    /// At most 123 bytes of UTF-8.
    std::string reason;
};

/// The peer has broken a rule of WebSocket, or passed a limit.
class WebSocketException : public DecoderException {
public:
    WebSocketException(std::uint16_t code, const std::string& what)
        : DecoderException{what}, code_{code} {}

    /// The code that the connection is closed with.
    std::uint16_t code() const noexcept { return code_; }

private:
    std::uint16_t code_;
};

}  // namespace eddy
