#pragma once

#include <eddy/channel_option.hpp>

/// The kernel's own options, as in socket(7) and tcp(7).
namespace eddy::option {

/// Send small writes at once. On by default.
extern const ChannelOption<bool> kTcpNoDelay;

extern const ChannelOption<bool> kSoKeepAlive;

/// On by default for a server channel.
extern const ChannelOption<bool> kSoReuseAddr;

/// The kernel's buffers, in bytes. Linux doubles what it is given, and then stops adjusting it.
extern const ChannelOption<int> kSoSndBuf;
extern const ChannelOption<int> kSoRcvBuf;

}  // namespace eddy::option
