#pragma once

#include <cstddef>

#include <eddy/channel_option.hpp>

// The options and events of any connection, whether or not it has a socket.
namespace eddy {

/// User events of a channel that allows half-closure: the peer has ended its stream, and one pass
/// later, the channel has stopped reading for good. Writing still works.
struct ChannelInputShutdownEvent {};
struct ChannelInputShutdownReadComplete {};

/// The user event that follows `Channel::shutdownOutput`.
struct ChannelOutputShutdownEvent {};

/// A channel turns unwritable when more than `high` bytes wait to be sent, and writable again when
/// fewer than `low` do. Each message counts as its size plus 96. It needs 1 <= low <= high.
struct WriteBufferWaterMark {
    std::size_t low = std::size_t{32} * 1024;
    std::size_t high = std::size_t{64} * 1024;
};

namespace detail {
void checkWaterMarks(const WriteBufferWaterMark& marks);
}

namespace option {

/// Whether the channel stays open at the end of its input. Off by default: the channel closes,
/// and what it has not yet sent is lost. With it on, closing is up to a handler.
inline constexpr ChannelOption<bool> kAllowHalfClosure{"kAllowHalfClosure"};

inline constexpr ChannelOption<WriteBufferWaterMark> kWriteBufferWaterMark{"kWriteBufferWaterMark",
                                                                           detail::checkWaterMarks};

}  // namespace option
}  // namespace eddy
