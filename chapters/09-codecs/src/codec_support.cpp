#include <eddy/detail/codec_support.hpp>

namespace eddy::detail {

void rethrowIfAny(const std::exception_ptr& error) {
    if (error) {
        std::rethrow_exception(error);
    }
}

void fireEach(ChannelHandlerContext& ctx, std::vector<Message>& messages) {
    for (Message& message : messages) {
        ctx.fireChannelRead(std::move(message));
    }
    messages.clear();
}

std::size_t checkedMaxFrameLength(std::size_t maximum) {
    // Half of what a buffer can hold: the read that completes a frame has to fit in as well.
    constexpr std::size_t kLargest = std::size_t{1} << 30U;
    if (maximum < 1 || maximum > kLargest) {
        throw std::invalid_argument{"a maximum frame length must be from 1 byte to 1 GiB, not " +
                                    std::to_string(maximum)};
    }
    return maximum;
}

void requireLengthFieldWidth(std::size_t width) {
    if (width < 1 || (width > 4 && width != 8)) {
        throw std::invalid_argument{"a length field has 1, 2, 3, 4 or 8 bytes, not " +
                                    std::to_string(width)};
    }
}

}  // namespace eddy::detail
