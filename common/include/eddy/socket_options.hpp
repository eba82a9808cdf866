#pragma once

#include <eddy/channel_option.hpp>

/// The kernel's own options, as in socket(7) and tcp(7).
namespace eddy::option {

/// Send small writes at once. On by default.
inline constexpr ChannelOption<bool> kTcpNoDelay{"kTcpNoDelay"};

inline constexpr ChannelOption<bool> kSoKeepAlive{"kSoKeepAlive"};

/// On by default for a server channel.
inline constexpr ChannelOption<bool> kSoReuseAddr{"kSoReuseAddr"};

/// The kernel's buffers, in bytes. Linux doubles what it is given, and then stops adjusting it.
inline constexpr ChannelOption<int> kSoSndBuf{"kSoSndBuf", detail::requireAtLeast<0>};
inline constexpr ChannelOption<int> kSoRcvBuf{"kSoRcvBuf", detail::requireAtLeast<0>};

}  // namespace eddy::option
