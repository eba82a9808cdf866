#pragma once

#include <chrono>

#include <eddy/channel_option.hpp>

namespace eddy::detail {

void requireKeepAliveTime(const std::chrono::seconds& time);
void requireKeepAliveCount(const int& count);
void requireLingerThatCannotBlock(const int& seconds);

}  // namespace eddy::detail

// The kernel's own options, as in socket(7) and tcp(7). A Unix domain socket refuses those that
// start with kTcp.
namespace eddy::option {

/// Send small writes at once. On by default. TCP only.
inline constexpr ChannelOption<bool> kTcpNoDelay{"kTcpNoDelay"};

/// Probe a silent peer, and fail the connection if it has gone.
inline constexpr ChannelOption<bool> kSoKeepAlive{"kSoKeepAlive"};

/// With kSoKeepAlive: the silence before the first probe, from 1 to 32,767 s. TCP only.
inline constexpr ChannelOption<std::chrono::seconds> kTcpKeepIdle{"kTcpKeepIdle",
                                                                  detail::requireKeepAliveTime};

/// With kSoKeepAlive: the time between probes, from 1 to 32,767 s. TCP only.
inline constexpr ChannelOption<std::chrono::seconds> kTcpKeepInterval{"kTcpKeepInterval",
                                                                      detail::requireKeepAliveTime};

/// With kSoKeepAlive: how many unanswered probes end the connection, from 1 to 127. TCP only.
inline constexpr ChannelOption<int> kTcpKeepCount{"kTcpKeepCount", detail::requireKeepAliveCount};

/// On by default for a server channel.
inline constexpr ChannelOption<bool> kSoReuseAddr{"kSoReuseAddr"};

/// Lets several listeners bind to one port, if each sets it first. The kernel shares the
/// connections out among them. TCP only.
inline constexpr ChannelOption<bool> kSoReusePort{"kSoReusePort"};

/// With 0, every close of a TCP connection sends a reset, and drops what the kernel has not sent.
/// The default is -1, for off. A positive time is refused, since close(2) would block the loop for
/// that long, even on a non-blocking socket. To wait for the peer, close gracefully.
inline constexpr ChannelOption<int> kSoLinger{"kSoLinger", detail::requireLingerThatCannotBlock};

/// The kernel's send buffer, in bytes. Linux doubles what it is given, and then stops adjusting it.
inline constexpr ChannelOption<int> kSoSndBuf{"kSoSndBuf", detail::requireAtLeast<0>};

/// The same for its receive buffer.
inline constexpr ChannelOption<int> kSoRcvBuf{"kSoRcvBuf", detail::requireAtLeast<0>};

}  // namespace eddy::option
