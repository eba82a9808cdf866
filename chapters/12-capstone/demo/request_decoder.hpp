#pragma once

#include <optional>

#include <eddy/byte_to_message_decoder.hpp>

#include "request.hpp"

namespace eddy::ch12 {

/// Turns bytes into Requests. At the first bytes that are not one, it passes on a ProtocolError as
/// a message, behind the good requests, and from then on it discards its input.
class RequestDecoder final : public ByteToMessageDecoder {
private:
    void decode(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) override;

    // lab: begin state
    // Each of these returns whether it came to the end of its part. If not, it can carry on from
    // where it stopped when more bytes have come.
    bool readArray(ByteBuf& in, ByteBufAllocator& allocator);
    bool readWord(ByteBuf& in);
    bool readInline(ByteBuf& in, ByteBufAllocator& allocator);

    /// Takes a whole header such as "$5\r\n", or nothing. These throw ProtocolError for a wrong
    /// one, or for one that passes a limit.
    static std::optional<std::size_t> readWordCount(ByteBuf& in);
    std::optional<std::size_t> readWordLength(ByteBuf& in);

    Request request_;
    std::size_t wordsLeft_ = 0;
    std::optional<std::size_t> wordLength_;  // once the next word's header has been read
    std::size_t requestBytes_ = 0;
    std::size_t searched_ = 0;  // how much of an inline request is known to have no LF
    bool failed_ = false;
    // lab: end state
};

}  // namespace eddy::ch12
