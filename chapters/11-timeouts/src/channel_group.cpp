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

/// Counts closes as they end on their loops. The last to let go of it completes the promise.
class CloseTally {
public:
    explicit CloseTally(Promise<CloseResult> done) noexcept : done_{std::move(done)} {}
    CloseTally(const CloseTally&) = delete;
    CloseTally& operator=(const CloseTally&) = delete;
    ~CloseTally() { done_.trySuccess(CloseResult{inTime_, cutOff_}); }

    void count(bool inTime) noexcept { ++(inTime ? inTime_ : cutOff_); }

private:
    Promise<CloseResult> done_;
    std::atomic<std::size_t> inTime_{0};
    std::atomic<std::size_t> cutOff_{0};
};

/// Calls `close` for each channel, and gives a future for all that it returns.
template <typename Close>
Future<CloseResult> closeEach(const std::vector<std::shared_ptr<Channel>>& channels, Close close) {
    const auto done = Promise<CloseResult>::unbound();
    const auto tally = std::make_shared<CloseTally>(done);
    for (const auto& channel : channels) {
        if (channel->isRegistered() && channel->inEventLoop()) {
            done.setExecutor(
                channel->eventLoop());  // so that this caller's wait throws, and not hangs
        }
        close(*channel).addListener([tally](const ChannelFuture& result) {
            if (!isListener(*result.channel())) {
                tally->count(result.isSuccess());
            }
        });
    }
    return done.future();
}

}  // namespace

ChannelGroup::ChannelGroup() : members_{std::make_shared<Members>()} {}

bool ChannelGroup::add(Channel& channel) {
    // lab: begin add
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
    // lab: end add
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
    for (const auto& channel : channels()) {
        if (!isListener(*channel)) {
            channel->writeAndFlush(bytes.copy());
        }
    }
}

Future<CloseResult> ChannelGroup::close() {
    members_->seal();
    return closeEach(channels(), detail::closeAtOnce);
}

Future<CloseResult> ChannelGroup::drain(Delay timeout) {
    members_->seal();
    return closeEach(channels(),
                     [timeout](Channel& channel) { return closeGracefully(channel, timeout); });
}

}  // namespace eddy
