#pragma once

#include <optional>
#include <string_view>

#include <eddy/channel_handler_context.hpp>

namespace eddy::detail {

/// What one write has been encoded as: some text, at most one body, and more text. A small body is
/// copied in with the text, and a large one never is.
class Outgoing {
public:
    explicit Outgoing(ByteBufAllocator& allocator) : front_{allocator.buffer(256)} {}

    Outgoing& operator<<(std::string_view text) {
        (body_ ? back_ : front_).writeBytes(text);
        return *this;
    }

    /// A ByteBuf or a FileRegion.
    void addBody(Message&& body);

    /// Writes it all, as one write.
    void writeTo(ChannelHandlerContext& ctx, const ChannelPromise& promise);

private:
    ByteBuf front_;
    std::optional<Message> body_;
    ByteBuf back_;
};

}  // namespace eddy::detail
