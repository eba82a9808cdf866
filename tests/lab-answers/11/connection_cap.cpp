#include "connection_cap.hpp"

#include <algorithm>

#include <eddy/graceful_close.hpp>
#include <eddy/owed_reply.hpp>

namespace eddy::ch11 {

// lab: begin code
class ConnectionCap::Roll : public std::enable_shared_from_this<Roll> {
public:
    Roll(std::size_t limit, Duration timeToLeave) : limit_{limit}, timeToLeave_{timeToLeave} {}

    void add(Channel& channel) {
        const std::scoped_lock lock{mutex_};
        places_[channel.id()] = members_.insert(members_.end(), Member{channel.shared_from_this()});
        makeRoom({channel.id(), {channel.id()}});
    }

    void touch(const Channel& channel) {
        const std::scoped_lock lock{mutex_};
        if (const auto place = places_.find(channel.id()); place != places_.end()) {
            place->second->hasRead = true;
            members_.splice(members_.end(), members_, place->second);
        }
    }

    void remove(const Channel& channel) {
        const std::scoped_lock lock{mutex_};
        erase(channel.id());
    }

    std::size_t size() const {
        const std::scoped_lock lock{mutex_};
        return members_.size();
    }

private:
    struct Member {
        std::shared_ptr<Channel> channel;
        bool isAsked = false;
        bool hasRead = false;  // since it was asked
    };

    struct Search {
        std::uint64_t newcomer;
        std::set<std::uint64_t> tried;
    };

    // These only queue tasks for other loops, so they can hold the lock.
    void makeRoom(Search search) {
        if (members_.size() <= limit_) {
            return;
        }
        const auto quietest = std::ranges::find_if(members_, [&search](const Member& member) {
            return !member.isAsked && !search.tried.contains(member.channel->id());
        });
        if (quietest == members_.end()) {
            evict(search.newcomer);
            return;
        }
        quietest->isAsked = true;
        quietest->hasRead = false;
        Channel& channel = *quietest->channel;
        search.tried.insert(channel.id());
        channel.unsafe().invokeLater(
            [self = shared_from_this(), &channel, search = std::move(search)] {
                self->decide(channel, search);
            });
    }

    /// On the channel's own loop.
    void decide(Channel& channel, const Search& search) {
        const std::scoped_lock lock{mutex_};
        if (const auto place = places_.find(channel.id()); place != places_.end()) {
            Member& member = *place->second;
            member.isAsked = false;
            if (!member.hasRead && !detail::owesReply(channel) && members_.size() > limit_) {
                evict(channel.id());
                return;
            }
        }
        makeRoom(search);
    }

    void evict(std::uint64_t id) {
        if (const auto place = places_.find(id); place != places_.end()) {
            closeGracefully(*place->second->channel, timeToLeave_);
            erase(id);
        }
    }

    void erase(std::uint64_t id) {
        if (const auto place = places_.extract(id)) {
            members_.erase(place.mapped());
        }
    }

    const std::size_t limit_;
    const Duration timeToLeave_;
    mutable std::mutex mutex_;
    std::list<Member> members_;  // the quietest first
    std::map<std::uint64_t, std::list<Member>::iterator> places_;
};

ConnectionCap::ConnectionCap(std::size_t limit, Duration timeToLeave)
    : roll_{std::make_shared<Roll>(limit, timeToLeave)} {}

std::size_t ConnectionCap::size() const {
    return roll_->size();
}

void ConnectionCap::handlerAdded(ChannelHandlerContext& ctx) {
    roll_->add(ctx.channel());
}

void ConnectionCap::handlerRemoved(ChannelHandlerContext& ctx) {
    roll_->remove(ctx.channel());
}

void ConnectionCap::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    roll_->touch(ctx.channel());
    ctx.fireChannelRead(std::move(message));
}
// lab: end code

}  // namespace eddy::ch11
