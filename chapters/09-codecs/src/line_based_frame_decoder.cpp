#include <eddy/line_based_frame_decoder.hpp>

namespace eddy {

// lab: begin line-ends
LineBasedFrameDecoder::Match LineBasedFrameDecoder::findDelimiter(std::string_view bytes,
                                                                  std::size_t from) const {
    const std::size_t newline = bytes.find('\n', from);
    if (newline == std::string_view::npos) {
        // A last CR may be the first half of a CRLF, so it does not count towards the line yet.
        return {bytes.size() - (bytes.ends_with('\r') ? 1 : 0), 0};
    }
    return newline > 0 && bytes[newline - 1] == '\r' ? Match{newline - 1, 2} : Match{newline, 1};
}
// lab: end line-ends

}  // namespace eddy
