#include <algorithm>
#include <limits>

#include <eddy/detail/codec_support.hpp>
#include <eddy/length_field_based_frame_decoder.hpp>

namespace eddy {

LengthFieldBasedFrameDecoder::LengthFieldBasedFrameDecoder(std::size_t maxFrameLength,
                                                           const LengthField& field)
    : maxFrameLength_{detail::checkedMaxFrameLength(maxFrameLength)}, field_{field} {
    detail::requireLengthFieldWidth(field.width);
    if (field.offset > maxFrameLength || headerLength() > maxFrameLength) {
        throw std::invalid_argument{"the length field ends beyond the maximum frame length"};
    }
}

void LengthFieldBasedFrameDecoder::decode(ChannelHandlerContext& /*ctx*/, ByteBuf& in,
                                          std::vector<Message>& out) {
    if (bytesToDiscard_ > 0) {
        discard(in, /*frameBegins=*/false);
        return;
    }
    if (in.readableBytes() < headerLength()) {
        return;
    }
    const std::uint64_t length = frameLength(in);
    if (length > maxFrameLength_) {
        bytesToDiscard_ = length;
        discard(in, /*frameBegins=*/true);
        return;
    }
    if (in.readableBytes() < length) {
        return;
    }
    if (length < field_.strip) {
        in.skipBytes(length);
        throw CorruptedFrameException{"a frame of " + std::to_string(length) +
                                      " bytes is shorter than the " + std::to_string(field_.strip) +
                                      " to strip"};
    }
    in.skipBytes(field_.strip);
    out.emplace_back(in.readBytes(length - field_.strip));
}

/// The length of the frame at the front of `in`. If it is impossible, skips the header and throws.
std::uint64_t LengthFieldBasedFrameDecoder::frameLength(ByteBuf& in) const {
    // The peer chose this number. It is capped far above any real frame, so that sums cannot
    // overflow.
    constexpr std::int64_t kCap = std::numeric_limits<std::int64_t>::max() / 2;
    const auto value =
        static_cast<std::int64_t>(in.getUnsigned(field_.offset, field_.width, field_.order));
    if (value < 0 || std::min(value, kCap) + field_.adjustment < 0) {
        in.skipBytes(headerLength());
        throw CorruptedFrameException{"a length field of " + std::to_string(value) +
                                      " makes the frame shorter than its header"};
    }
    return headerLength() + static_cast<std::uint64_t>(std::min(value, kCap) + field_.adjustment);
}

void LengthFieldBasedFrameDecoder::discard(ByteBuf& in, bool frameBegins) {
    const std::uint64_t available = std::min<std::uint64_t>(bytesToDiscard_, in.readableBytes());
    in.skipBytes(available);
    bytesToDiscard_ -= available;
    if (field_.failFast ? frameBegins : bytesToDiscard_ == 0) {
        throw TooLongFrameException{maxFrameLength_};
    }
}

}  // namespace eddy
