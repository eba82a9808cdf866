#pragma once

#include <eddy/channel.hpp>

namespace eddy {

/// The user event that starts a graceful close. It travels behind the requests that have been read,
/// so by the time that it reaches the tail, each has been answered or is owed (see OwedReply).
/// A handler that never runs out of things to send can take it as the cue to stop. To keep the
/// event is another way to owe a reply: if one swallows it, the close waits for its timeout.
struct DrainEvent {};

/// Closes a connection without losing a reply. From now on its input is read and thrown away. It
/// finishes the replies, sends an end of stream, and closes when the peer has sent its own.
///
/// The future succeeds only if all that happened. After `timeout` it closes anyway, with a reset if
/// a reply is unfinished, and the future fails with a TimeoutException. If a reply was lost in some
/// other way, the cause is a ClosedChannelException. A channel that is listening or not connected
/// just closes. Any thread.
///
/// Meanwhile a `close` joins in, so that no handler's own close can lose a reply. To cut it short,
/// call `abort`, or this again with less time, or close the channel's ChannelGroup.
ChannelFuture closeGracefully(Channel& channel, Delay timeout);

namespace detail {

/// A `close` that does not wait for a graceful one. Any thread.
ChannelFuture closeAtOnce(Channel& channel);

}  // namespace detail
}  // namespace eddy
