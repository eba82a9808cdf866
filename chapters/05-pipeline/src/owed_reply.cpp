#include <vector>

#include <eddy/channel.hpp>
#include <eddy/owed_reply.hpp>

namespace eddy {
namespace {

/// What waits for a channel's last OwedReply.
struct Creditors {
    std::vector<Task> tasks;
};

void settle(Channel& channel) {
    if (--channel.unsafe().owedReplies() == 0 &&
        detail::partsOf(channel).find<Creditors>() != nullptr) {
        channel.unsafe().invokeLater([&channel] { detail::wakeCreditors(channel); });
    }
}

}  // namespace

OwedReply::OwedReply(ChannelHandlerContext& ctx) : handle_{ctx.handle()} {
    ++ctx.channel().unsafe().owedReplies();
}

OwedReply& OwedReply::operator=(OwedReply&& other) noexcept {
    if (this != &other) {
        release();
        handle_ = std::move(other.handle_);
    }
    return *this;
}

void OwedReply::release() noexcept {
    const ContextHandle handle = std::exchange(handle_, {});
    if (!handle) {
        return;
    }
    Channel& channel = handle->channel();
    if (channel.inEventLoop()) {
        settle(channel);
    } else {  // this joins the loop's queue behind the reply's own writes
        channel.unsafe().invokeLater([&channel] { settle(channel); });
    }
}

bool detail::owesReply(Channel& channel) {
    return channel.unsafe().owedReplies() > 0 || isBusy(channel.pipeline());
}

void detail::whenNothingOwed(Channel& channel, Task then) {
    if (!channel.isOpen() || !owesReply(channel)) {
        then();
        return;
    }
    Task lookAgain = [&channel, then = std::move(then)]() mutable {
        whenNothingOwed(channel, std::move(then));
    };
    if (isBusy(channel.pipeline())) {
        whenIdle(channel.pipeline(), std::move(lookAgain));
    } else {
        partsOf(channel).part<Creditors>().tasks.push_back(std::move(lookAgain));
    }
}

void detail::wakeCreditors(Channel& channel) {
    if (auto* creditors = partsOf(channel).find<Creditors>()) {
        for (Task& task : std::exchange(creditors->tasks, {})) {
            task();
        }
    }
}

void detail::afterLastReply(Channel& channel, Task then) {
    if (!channel.isActive() || (!owesReply(channel) && channel.pendingWriteBytes() == 0)) {
        then();
        return;
    }
    // Each wait ends with another look, in a task of its own: by then a handler that writes as room
    // appears has had its turn.
    Task lookAgain = [&channel, then = std::move(then)]() mutable {
        channel.unsafe().invokeLater([&channel, then = std::move(then)]() mutable {
            afterLastReply(channel, std::move(then));
        });
    };
    if (owesReply(channel)) {
        whenNothingOwed(channel, std::move(lookAgain));
    } else {
        channel.unsafe().writer().flush();
        channel.unsafe().writer().whenSent(std::move(lookAgain));
    }
}

}  // namespace eddy
