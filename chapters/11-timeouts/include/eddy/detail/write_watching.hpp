#pragma once

#include <optional>

#include <eddy/channel.hpp>

/// How a handler can tell that writes are getting somewhere.
namespace eddy::detail {

/// `promise`, or in place of the void promise a real one that can take listeners. A failure of that
/// one still goes to `exceptionCaught`.
ChannelPromise unvoid(ChannelHandlerContext& ctx, const ChannelPromise& promise);

/// How long ago the peer last took some of a backlog of output. Nothing if there has never been
/// one, or when called from outside the channel's loop.
std::optional<Duration> sinceOutputMoved(Channel& channel);

}  // namespace eddy::detail
