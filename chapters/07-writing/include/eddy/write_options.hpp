#pragma once

#include <cstddef>

#include <eddy/channel_option.hpp>

namespace eddy {

/// A channel turns unwritable when more than `high` bytes wait to be sent, and writable again when
/// fewer than `low` do. Each message counts as its size plus 96. It needs 1 <= low <= high.
struct WriteBufferWaterMark {
    std::size_t low = std::size_t{32} * 1024;
    std::size_t high = std::size_t{64} * 1024;
};

/// The user event that follows `Channel::shutdownOutput`.
struct ChannelOutputShutdownEvent {};

namespace detail {
void checkWaterMarks(const WriteBufferWaterMark& marks);
}

namespace option {

inline constexpr ChannelOption<WriteBufferWaterMark> kWriteBufferWaterMark{"kWriteBufferWaterMark",
                                                                           detail::checkWaterMarks};

/// How many system calls one flush may make before other work gets a turn. 16 by default.
inline constexpr ChannelOption<int> kWriteSpinCount{"kWriteSpinCount", detail::requireAtLeast<1>};

}  // namespace option
}  // namespace eddy
