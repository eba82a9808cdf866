#include <algorithm>

#include <eddy/delimiter_based_frame_decoder.hpp>

namespace eddy {

DelimiterBasedFrameDecoder::DelimiterBasedFrameDecoder(std::size_t maxLength,
                                                       std::vector<std::string> delimiters,
                                                       DelimiterOptions options)
    : DelimitedFrameDecoder{maxLength, options.stripDelimiter, options.failFast},
      delimiters_{std::move(delimiters)} {
    if (delimiters_.empty() || std::ranges::count(delimiters_, "") > 0) {
        throw std::invalid_argument{"a delimiter decoder needs delimiters, and none may be empty"};
    }
}

DelimiterBasedFrameDecoder::Match DelimiterBasedFrameDecoder::findDelimiter(
    std::string_view bytes, std::size_t from) const {
    for (std::size_t position = from; position < bytes.size(); ++position) {
        const std::string_view rest = bytes.substr(position);
        for (const std::string_view delimiter : delimiters_) {
            if (rest.starts_with(delimiter)) {
                return {position, delimiter.size()};
            }
            // The bytes end inside what may be this delimiter. To take a later one now would
            // make the frames depend on where the read happened to end.
            if (moreMayCome_ && delimiter.starts_with(rest)) {
                return {position, 0};
            }
        }
    }
    return {bytes.size(), 0};
}

void DelimiterBasedFrameDecoder::decodeLast(ChannelHandlerContext& ctx, ByteBuf& in,
                                            std::vector<Message>& out) {
    moreMayCome_ = false;
    for (std::size_t before = 0; in.readableBytes() != before;) {
        before = in.readableBytes();
        decode(ctx, in, out);
    }
}

}  // namespace eddy
