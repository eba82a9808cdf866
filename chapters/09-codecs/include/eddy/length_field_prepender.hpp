#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <eddy/message_to_byte_encoder.hpp>

namespace eddy {

/// Puts each ByteBuf's length, plus `adjustment`, in front of it. `width` is 1, 2, 3, 4 or 8 bytes.
/// A length that does not fit fails that write with an EncoderException. It is sharable.
class LengthFieldPrepender final : public MessageToByteEncoder<ByteBuf> {
public:
    explicit LengthFieldPrepender(std::size_t width, std::int32_t adjustment = 0,
                                  std::endian order = std::endian::big);

    bool isSharable() const noexcept override { return true; }

private:
    void encode(ChannelHandlerContext& ctx, const ByteBuf& body, ByteBuf& out) override;

    std::size_t width_;
    std::int32_t adjustment_;
    std::endian order_;
};

}  // namespace eddy
