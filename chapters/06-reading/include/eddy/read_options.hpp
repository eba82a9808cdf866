#pragma once

#include <eddy/channel_option.hpp>
#include <eddy/recv_byte_buf_allocator.hpp>

namespace eddy {

/// User events of a channel that allows half-closure: the peer has ended its stream, and one pass
/// later, the channel has stopped reading for good. Writing still works.
struct ChannelInputShutdownEvent {};
struct ChannelInputShutdownReadComplete {};

namespace option {

/// Whether the channel stays open at the end of its input. Off by default: the channel closes,
/// and what it has not yet sent is lost. With it on, closing is up to a handler.
inline constexpr ChannelOption<bool> kAllowHalfClosure{"kAllowHalfClosure"};

inline constexpr ChannelOption<RecvByteBufAllocator> kRcvBufAllocator{"kRcvBufAllocator"};

}  // namespace option
}  // namespace eddy
