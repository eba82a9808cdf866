#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

#include <eddy/channel_handler.hpp>

namespace eddy {

class WriteLimitException : public std::runtime_error {
public:
    explicit WriteLimitException(std::size_t limit)
        : std::runtime_error{"more than " + std::to_string(limit) + " bytes wait to be sent"} {}
};

/// For a peer that is sent what it did not ask for, such as a subscriber: pausing its own input
/// would hold nothing back. At a write that finds more than `limit` bytes waiting, this fires a
/// WriteLimitException and closes the channel. It is sharable.
///
/// Writes on their way from other threads count, so set it well above your largest burst. Add it
/// after a ChunkedWriteHandler, or it will not see the writes that wait there.
class WriteLimitHandler final : public ChannelHandler {
public:
    explicit WriteLimitHandler(std::size_t limit) noexcept : limit_{limit} {}

    bool isSharable() const noexcept override { return true; }

    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override;

private:
    std::size_t limit_;
};

}  // namespace eddy
