#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include <eddy/channel.hpp>

namespace eddy {

/// How closing a group went. Listening channels are not counted.
struct CloseResult {
    /// Those that ended before the deadline. For a drain, also with every reply whole.
    std::size_t closedInTime = 0;

    /// The others. A reply was unfinished or came too late, the connection failed, or the peer had
    /// not ended its own stream, which is the only sign that it has read them all.
    std::size_t cutOff = 0;
};

/// How a write to a group went.
struct WriteResult {
    /// The channels whose kernel took every byte.
    std::size_t sent = 0;

    /// The other writes, each with its `channel()` and its `cause()`.
    std::vector<ChannelFuture> failed;
};

/// A set of open channels: each leaves when it closes. Any thread may call any function, and the
/// group may be destroyed before its channels, which it then leaves open.
///
/// The futures here belong to no executor. Their listeners run on the loop that finishes last, and
/// no loop that serves one of the channels may wait for them.
class ChannelGroup {
public:
    ChannelGroup();
    ChannelGroup(const ChannelGroup&) = delete;
    ChannelGroup& operator=(const ChannelGroup&) = delete;
    ~ChannelGroup() = default;

    /// Each returns whether it changed the set. A channel that is added after `close` or `drain` is
    /// closed at once, so that one which was still on its way from the boss is not left behind.
    bool add(Channel& channel);
    bool remove(const Channel& channel);

    std::size_t size() const;

    /// The channels at this moment, oldest first.
    std::vector<std::shared_ptr<Channel>> channels() const;

    /// Writes `bytes` to each connection, writable or not, with no promise. They all share one
    /// copy. To bound what waits for a slow one, give it a WriteLimitHandler.
    void writeAndFlush(const ByteBuf& bytes) const;

    /// The same for the connections that `matcher` picks, or with `{}` for all. It runs on the
    /// caller's thread. The future succeeds once each write has ended, however it did.
    using Matcher = std::function<bool(Channel&)>;
    Future<WriteResult> writeAndFlush(const ByteBuf& bytes, const Matcher& matcher) const;

    /// Closes every channel at once, even during a drain. A close that a handler fails counts as
    /// cut off.
    Future<CloseResult> close();

    /// Stops accepting on the listening channels in the group, and closes each connection with
    /// `closeGracefully`. The future succeeds when all are closed, which is within `timeout`.
    Future<CloseResult> drain(Delay timeout);

private:
    class Members;

    std::shared_ptr<Members> members_;
};

}  // namespace eddy
