#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <eddy/byte_to_message_decoder.hpp>

namespace eddy {

/// Where a frame's length is, and what it counts.
/// A frame is `offset + width + value + adjustment` bytes long.
/// `LengthField{.strip = 4}` undoes a `LengthFieldPrepender{4}`.
struct LengthField {
    std::size_t offset = 0;
    /// 1, 2, 3, 4 or 8 bytes. The first four are unsigned.
    std::size_t width = 4;
    std::int32_t adjustment = 0;
    /// How many bytes to take off the front of each frame before passing it on.
    std::size_t strip = 0;
    std::endian order = std::endian::big;
    /// Report a long frame as soon as its header has come, and not when it ends.
    bool failFast = true;
};

/// Cuts bytes into frames that state their own length, each a ByteBuf. Memory follows the bytes
/// that have come, not the length that was declared.
///
/// A frame of more than `maxFrameLength` bytes, before stripping, is discarded as it comes and
/// gives one TooLongFrameException. A length that cannot be right gives a CorruptedFrameException;
/// what follows it may be nonsense, so most protocols should close.
class LengthFieldBasedFrameDecoder : public ByteToMessageDecoder {
public:
    LengthFieldBasedFrameDecoder(std::size_t maxFrameLength, const LengthField& field);

protected:
    void decode(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) override;

private:
    std::size_t headerLength() const noexcept { return field_.offset + field_.width; }
    std::uint64_t frameLength(ByteBuf& in) const;
    void discard(ByteBuf& in, bool frameBegins);

    std::size_t maxFrameLength_;
    LengthField field_;
    std::uint64_t bytesToDiscard_ = 0;
};

}  // namespace eddy
