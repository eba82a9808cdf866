#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <eddy/channel.hpp>

namespace eddy {

/// How closing a group went. Listening channels are not counted.
struct CloseResult {
    /// Those that ended before the deadline, for whatever reason.
    std::size_t closedInTime = 0;
    /// Those that were still open then. Either a reply was not finished, or the peer had not ended
    /// its own stream, which is the only sign that it has read them all.
    std::size_t cutOff = 0;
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

    /// Writes a copy of `bytes` to each connection, writable or not, with no promise. To bound
    /// what waits for a slow one, give it a WriteLimitHandler.
    void writeAndFlush(const ByteBuf& bytes) const;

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
