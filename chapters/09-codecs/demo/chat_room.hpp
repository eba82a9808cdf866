#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include <eddy/channel.hpp>

namespace eddy::ch09 {

/// Who is in the chat. Members live on different loops, so any thread may call any function.
///
/// Nothing is said while a listener is unwritable. That keeps the server's memory bounded without
/// losing a line; a member that keeps the room waiting for too long drops itself.
class ChatRoom {
public:
    void join(Channel& member);
    void leave(const Channel& member);

    /// Sends `lines` to everyone but `speaker`, if all of them have room. If not, it sends nothing,
    /// returns false, and calls `retry` when that may have changed.
    bool trySay(const Channel& speaker, const ByteBuf& lines, Task retry);

    /// Sends whether they have room or not.
    void say(const Channel& speaker, const ByteBuf& lines);

    /// A member has room again.
    void wakeSpeakers();

private:
    using Members = std::vector<std::shared_ptr<Channel>>;

    std::mutex mutex_;
    Members members_;
    std::map<std::uint64_t, Task> waiting_;  // by speaker
};

}  // namespace eddy::ch09
