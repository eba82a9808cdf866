#pragma once

#include <eddy/recv_byte_buf_allocator.hpp>
#include <eddy/stream_options.hpp>

namespace eddy::option {

inline constexpr ChannelOption<RecvByteBufAllocator> kRcvBufAllocator{"kRcvBufAllocator"};

}  // namespace eddy::option
