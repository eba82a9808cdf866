#pragma once

#include <string>
#include <vector>

#include <eddy/detail/delimited_frame_decoder.hpp>

namespace eddy {

struct DelimiterOptions {
    bool stripDelimiter = true;
    /// Report a long frame as soon as it passes the maximum, and not when it ends.
    bool failFast = true;
};

/// Cuts bytes into frames that end in one of `delimiters`, each a ByteBuf. The delimiter that gives
/// the shortest frame wins, and of two that start together, the one listed first. A frame of more
/// than `maxLength` bytes, its delimiter aside, is discarded and gives one TooLongFrameException.
class DelimiterBasedFrameDecoder final : public detail::DelimitedFrameDecoder {
public:
    DelimiterBasedFrameDecoder(std::size_t maxLength, std::vector<std::string> delimiters,
                               DelimiterOptions options = {});
    DelimiterBasedFrameDecoder(std::size_t maxLength, std::string delimiter,
                               DelimiterOptions options = {})
        : DelimiterBasedFrameDecoder{maxLength, std::vector{std::move(delimiter)}, options} {}

private:
    Match findDelimiter(std::string_view bytes, std::size_t from) const override;
    void decodeLast(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) override;

    std::vector<std::string> delimiters_;
    bool moreMayCome_ = true;
};

}  // namespace eddy
