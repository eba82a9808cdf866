#include <eddy/detail/codec_support.hpp>
#include <eddy/detail/delimited_frame_decoder.hpp>

namespace eddy::detail {

// lab: begin delimiting
DelimitedFrameDecoder::DelimitedFrameDecoder(std::size_t maxLength, bool stripDelimiter,
                                             bool failFast)
    : maxLength_{checkedMaxFrameLength(maxLength)},
      stripDelimiter_{stripDelimiter},
      failFast_{failFast} {}

void DelimitedFrameDecoder::decode(ChannelHandlerContext& /*ctx*/, ByteBuf& in,
                                   std::vector<Message>& out) {
    const Match match = findDelimiter(in.view(), std::exchange(searched_, 0));
    if (discarding_ || match.position > maxLength_) {
        discard(in, match);
    } else if (match.length == 0) {
        searched_ = match.position;  // or a line that comes byte by byte would cost quadratic time
    } else if (stripDelimiter_) {
        out.emplace_back(in.readBytes(match.position));
        in.skipBytes(match.length);
    } else {
        out.emplace_back(in.readBytes(match.position + match.length));
    }
}

void DelimitedFrameDecoder::discard(ByteBuf& in, Match match) {
    in.skipBytes(match.position + match.length);
    const bool frameBegins = !discarding_;
    const bool frameEnds = match.length > 0;
    discarding_ = !frameEnds;
    if (failFast_ ? frameBegins : frameEnds) {
        throw TooLongFrameException{maxLength_};
    }
}
// lab: end delimiting

}  // namespace eddy::detail
