#pragma once

#include <optional>

#include <eddy/channel.hpp>

/// How a handler can tell that writes are getting somewhere.
namespace eddy::detail {

/// `promise`, or in place of the void promise a real one that can take listeners. A failure of that
/// one still goes to `exceptionCaught`.
ChannelPromise unvoid(ChannelHandlerContext& ctx, const ChannelPromise& promise);

/// How long ago the kernel last sent the peer a byte, if it still has some to send. Nothing for a
/// channel with no socket, or when called from outside the channel's loop.
std::optional<Duration> sinceOutputMoved(Channel& channel);

}  // namespace eddy::detail
