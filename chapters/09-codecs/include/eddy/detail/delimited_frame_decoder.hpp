#pragma once

#include <cstddef>
#include <string_view>

#include <eddy/byte_to_message_decoder.hpp>

namespace eddy::detail {

/// What the line and delimiter decoders share: the maximum, discarding, and a search that resumes.
class DelimitedFrameDecoder : public ByteToMessageDecoder {
protected:
    struct Match {
        /// Where the delimiter starts. If there is none yet, the first place where one still could.
        std::size_t position;
        /// Zero if there is none yet.
        std::size_t length;
    };

    DelimitedFrameDecoder(std::size_t maxLength, bool stripDelimiter, bool failFast);

    /// The first delimiter in `bytes`. None starts before `from`.
    virtual Match findDelimiter(std::string_view bytes, std::size_t from) const = 0;

    void decode(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) final;

private:
    // lab: begin state
    void discard(ByteBuf& in, Match match);

    std::size_t maxLength_;
    std::size_t searched_ = 0;
    bool stripDelimiter_;
    bool failFast_;
    bool discarding_ = false;
    // lab: end state
};

}  // namespace eddy::detail
