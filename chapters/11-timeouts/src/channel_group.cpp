#include <map>
#include <mutex>

#include <eddy/channel_group.hpp>
#include <eddy/graceful_close.hpp>
#include <eddy/server_channel.hpp>

namespace eddy {

/// The set itself. The channels' close listeners share it, so it can outlive the group.
class ChannelGroup::Members {
public:
    using Channels = std::vector<std::shared_ptr<Channel>>;
    enum class Added : std::uint8_t { Yes, Already, TooLate };

    Added add(Channel& channel) {
        const std::scoped_lock lock{mutex_};
        if (sealed_) {
            return Added::TooLate;
        }
        return byId_.emplace(channel.id(), channel.shared_from_this()).second ? Added::Yes
                                                                              : Added::Already;
    }

    bool remove(std::uint64_t id) {
        const std::scoped_lock lock{mutex_};
        return byId_.erase(id) > 0;
    }

    std::size_t size() const {
        const std::scoped_lock lock{mutex_};
        return byId_.size();
    }

    /// A copy, so that no channel is called while the lock is held.
    Channels snapshot() const {
        const std::scoped_lock lock{mutex_};
        Channels all;
        for (const auto& [id, channel] : byId_) {
            all.push_back(channel);
        }
        return all;
    }

    /// From now on `add` is too late.
    void seal() {
        const std::scoped_lock lock{mutex_};
        sealed_ = true;
    }

private:
    mutable std::mutex mutex_;
    std::map<std::uint64_t, std::shared_ptr<Channel>> byId_;
    bool sealed_ = false;
};

namespace {

bool isListener(const Channel& channel) noexcept {
    return dynamic_cast<const ServerChannel*>(&channel) != nullptr;
}

void addTo(CloseResult& result, const ChannelFuture& close) {
    if (!isListener(*close.channel())) {
        ++(close.isSuccess() ? result.closedInTime : result.cutOff);
    }
}

void addTo(WriteResult& result, const ChannelFuture& write) {
    if (write.isSuccess()) {
        ++result.sent;
    } else {
        result.failed.push_back(write);
    }
}

/// Gathers results as they come from the loops. The last to let go of it completes the promise.
template <typename Result>
class Tally {
public:
    Tally() = default;
    Tally(const Tally&) = delete;
    Tally& operator=(const Tally&) = delete;
    ~Tally() { done_.trySuccess(std::move(result_)); }

    const Promise<Result>& promise() const noexcept { return done_; }

    void count(const ChannelFuture& ended) {
        const std::scoped_lock lock{mutex_};
        addTo(result_, ended);
    }

private:
    const Promise<Result> done_ = Promise<Result>::unbound();
    std::mutex mutex_;
    Result result_;
};

/// Calls `start` for each channel, and gives a future for all that it returns.
template <typename Result, typename Start>
Future<Result> forEach(const std::vector<std::shared_ptr<Channel>>& channels, Start start) {
    const auto tally = std::make_shared<Tally<Result>>();
    for (const auto& channel : channels) {
        if (channel->isRegistered() && channel->inEventLoop()) {
            // So that this caller's wait throws, and not hangs.
            tally->promise().setExecutor(channel->eventLoop());
        }
        start(*channel).addListener([tally](const ChannelFuture& ended) { tally->count(ended); });
    }
    return tally->promise().future();
}

}  // namespace

ChannelGroup::ChannelGroup() : members_{std::make_shared<Members>()} {}

bool ChannelGroup::add(Channel& channel) {
    const Members::Added added = members_->add(channel);
    if (added == Members::Added::TooLate) {
        channel.close();
    } else if (added == Members::Added::Yes) {
        channel.closeFuture().addListener(
            [weak = std::weak_ptr{members_}](const ChannelFuture& closed) {
                if (const auto members = weak.lock()) {
                    members->remove(closed.channel()->id());
                }
            });
    }
    return added == Members::Added::Yes;
}

bool ChannelGroup::remove(const Channel& channel) {
    return members_->remove(channel.id());
}

std::size_t ChannelGroup::size() const {
    return members_->size();
}

std::vector<std::shared_ptr<Channel>> ChannelGroup::channels() const {
    return members_->snapshot();
}

void ChannelGroup::writeAndFlush(const ByteBuf& bytes) const {
    ByteBuf shared = bytes.copy();
    for (const auto& channel : channels()) {
        if (!isListener(*channel)) {
            channel->writeAndFlush(shared.slice());
        }
    }
}

Future<WriteResult> ChannelGroup::writeAndFlush(const ByteBuf& bytes,
                                                const Matcher& matcher) const {
    std::vector<std::shared_ptr<Channel>> picked = channels();
    std::erase_if(picked, [&](const auto& channel) {
        return isListener(*channel) || (matcher && !matcher(*channel));
    });
    ByteBuf shared = bytes.copy();
    return forEach<WriteResult>(picked, [&](Channel& channel) {
        return channel.writeAndFlush(shared.slice(), channel.newPromise());
    });
}

Future<CloseResult> ChannelGroup::close() {
    members_->seal();
    return forEach<CloseResult>(channels(), detail::closeAtOnce);
}

Future<CloseResult> ChannelGroup::drain(Delay timeout) {
    members_->seal();
    return forEach<CloseResult>(
        channels(), [timeout](Channel& channel) { return closeGracefully(channel, timeout); });
}

}  // namespace eddy
