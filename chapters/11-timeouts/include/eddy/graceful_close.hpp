#pragma once

#include <eddy/channel.hpp>

namespace eddy {

/// The user event that starts a graceful close. It travels behind the requests that have been read,
/// and when it reaches the tail every reply is taken to have been written. A handler that still
/// owes one may keep the event and pass it on later. If one swallows it, the close waits for its
/// timeout.
struct DrainEvent {};

/// Closes a connection without losing a reply. From now on its input is read and thrown away. It
/// finishes the replies, sends an end of stream, and closes when the peer has sent its own.
///
/// After `timeout` it closes anyway, and the future fails with a TimeoutException. A channel that
/// is listening or not connected just closes. Any thread.
///
/// Meanwhile a `close` joins in, so that no handler's own close can lose a reply. To cut it short,
/// call this again with less time, or close the channel's ChannelGroup.
ChannelFuture closeGracefully(Channel& channel, Delay timeout);

namespace detail {

/// A `close` that does not wait for a graceful one. Any thread.
ChannelFuture closeAtOnce(Channel& channel);

}  // namespace detail

}  // namespace eddy
