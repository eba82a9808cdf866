#include <eddy/length_field_prepender.hpp>

namespace eddy {

LengthFieldPrepender::LengthFieldPrepender(std::size_t width, std::int32_t adjustment,
                                           std::endian order)
    : width_{width}, adjustment_{adjustment}, order_{order} {
    detail::requireLengthFieldWidth(width);
}

void LengthFieldPrepender::encode(ChannelHandlerContext& /*ctx*/, const ByteBuf& body,
                                  ByteBuf& out) {
    const std::int64_t length = static_cast<std::int64_t>(body.readableBytes()) + adjustment_;
    const auto value = static_cast<std::uint64_t>(length);
    if (length < 0 || std::cmp_greater(std::bit_width(value), 8 * width_)) {
        throw EncoderException{"a length of " + std::to_string(length) + " does not fit in a " +
                               std::to_string(width_) + "-byte field"};
    }
    out.writeUnsigned(value, width_, order_).writeBytes(body.view());
}

}  // namespace eddy
