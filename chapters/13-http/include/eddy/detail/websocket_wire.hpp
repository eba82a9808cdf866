#pragma once

#include <eddy/detail/outgoing.hpp>
#include <eddy/detail/websocket_frame_decoder.hpp>

/// How WebSocket's messages are laid out as bytes.
namespace eddy::detail {

/// A server's frame for one of the messages of <eddy/websocket_frames.hpp>. Throws
/// EncoderException for any other, and for one that the peer would have to refuse.
Outgoing encodeFrame(ByteBufAllocator& allocator, Message&& message);

/// What a Close frame says. Throws WebSocketException.
CloseWebSocketFrame closeFrameIn(ByteBuf payload);

/// Whether it is well formed: no overlong form, no surrogate, and nothing past U+10FFFF.
bool isUtf8(std::string_view text) noexcept;

}  // namespace eddy::detail
