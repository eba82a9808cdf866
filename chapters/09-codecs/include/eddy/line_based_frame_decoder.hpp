#pragma once

#include <eddy/detail/delimited_frame_decoder.hpp>

namespace eddy {

struct LineOptions {
    bool stripDelimiter = true;
    /// Report a long line as soon as it passes the maximum, and not when it ends.
    bool failFast = false;
};

/// Cuts bytes into lines that end in LF or CRLF, each a ByteBuf. A line of more than `maxLength`
/// bytes, its ending aside, is discarded as it comes and gives one TooLongFrameException.
/// A last line with no ending is dropped.
class LineBasedFrameDecoder : public detail::DelimitedFrameDecoder {
public:
    explicit LineBasedFrameDecoder(std::size_t maxLength, LineOptions options = {})
        : DelimitedFrameDecoder{maxLength, options.stripDelimiter, options.failFast} {}

protected:
    Match findDelimiter(std::string_view bytes, std::size_t from) const override;
};

}  // namespace eddy
