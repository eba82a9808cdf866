#include "chat_room.hpp"

#include <algorithm>

namespace eddy::ch09 {

void ChatRoom::join(Channel& member) {
    const std::scoped_lock lock{mutex_};
    members_.push_back(member.shared_from_this());
}

void ChatRoom::leave(const Channel& member) {
    {
        const std::scoped_lock lock{mutex_};
        std::erase_if(members_, [&member](const auto& other) { return other.get() == &member; });
    }
    wakeSpeakers();
}

bool ChatRoom::trySay(const Channel& speaker, const ByteBuf& lines, Task retry) {
    {
        // Looking and starting to wait happen under one lock, or a wake-up could fall between them.
        const std::scoped_lock lock{mutex_};
        const auto isFull = [&speaker](const auto& member) {
            return member.get() != &speaker && !member->isWritable();
        };
        if (std::ranges::any_of(members_, isFull)) {
            waiting_[speaker.id()] = std::move(retry);
            return false;
        }
    }
    say(speaker, lines);
    return true;
}

void ChatRoom::say(const Channel& speaker, const ByteBuf& lines) {
    std::unique_lock lock{mutex_};
    const Members listeners = members_;
    lock.unlock();  // a write runs handlers, which may call the room
    ByteBuf shared = lines.copy();
    for (const auto& member : listeners) {
        if (member.get() != &speaker) {
            member->writeAndFlush(shared.slice());
        }
    }
}

void ChatRoom::wakeSpeakers() {
    std::unique_lock lock{mutex_};
    auto woken = std::exchange(waiting_, {});
    lock.unlock();
    for (auto& [speaker, retry] : woken) {
        retry();
    }
}

}  // namespace eddy::ch09
