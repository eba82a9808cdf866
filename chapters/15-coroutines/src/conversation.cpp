#include <stdexcept>

#include <eddy/conversation.hpp>
#include <eddy/graceful_close.hpp>

namespace eddy {
namespace {

void requireLoopOf(const Channel& channel) {
    if (!channel.eventLoop().inEventLoop()) {
        throw std::logic_error{"a Conversation belongs to its channel's loop"};
    }
}

}  // namespace

Conversation::Conversation(Channel& channel, const std::string& behind)
    : channel_{channel.shared_from_this()}, end_{std::make_shared<detail::ConversationEnd>()} {
    requireLoopOf(channel);
    if (!channel.isOpen()) {
        throw ClosedChannelException{};
    }
    if (behind.empty()) {
        channel.pipeline().addLast(end_);
    } else {
        channel.pipeline().addAfter(behind, {}, end_);
    }
    if (!end_->inlet) {
        throw std::logic_error{"a Conversation needs a channel that has been registered"};
    }
}

Coroutine<Conversation> Conversation::connect(Bootstrap bootstrap, SocketAddress address) {
    co_return co_await overWhenConnected(bootstrap.connect(address));
}

Coroutine<Conversation> Conversation::connect(Bootstrap bootstrap, std::string host,
                                              std::uint16_t port) {
    co_return co_await overWhenConnected(bootstrap.connect(host, port));
}

Coroutine<Conversation> Conversation::overWhenConnected(ChannelFuture connecting) {
    const std::shared_ptr<Channel> channel = connecting.channel();
    if (!channel->inEventLoop()) {
        channel->close();
        throw std::logic_error{"a coroutine must connect with a Bootstrap{currentLoop()}"};
    }
    if (!channel->isOpen()) {
        co_await connecting;  // it has failed already, and this throws the cause
    }
    Conversation conversation{*channel};  // before the wait, since the peer may speak first
    co_await std::move(connecting);
    co_return std::move(conversation);
}

Conversation& Conversation::operator=(Conversation&& other) noexcept {
    Conversation taken{std::move(other)};  // it leaves with what this had, and closes that
    std::swap(channel_, taken.channel_);
    std::swap(end_, taken.end_);
    return *this;
}

Conversation::~Conversation() {
    if (!channel_) {
        return;
    }
    const auto hangUp = [channel = channel_, end = end_, brokenOff = detail::isBreakingOff()] {
        if (!end->isAbandoned()) {
            if (brokenOff) {
                channel->abort();
            }
            end->abandon();
            closeGracefully(*channel, kCloseTimeout);
        }
    };
    if (channel_->inEventLoop()) {
        hangUp();
    } else {
        channel_->unsafe().invokeLater(hangUp);  // a loop that refuses has closed the channel
    }
}

Channel& Conversation::channel() const {
    if (!channel_) {
        throw std::logic_error{"this Conversation has been moved from"};
    }
    return *channel_;
}

bool Conversation::isInputWhole() const {
    requireLoopOf(channel());
    return end_->isInputWhole();
}

ChannelFuture Conversation::shutdownOutput() {
    requireLoopOf(channel());
    const ChannelPromise promise = channel_->newPromise();
    end_->outlet->end();
    end_->inlet->stopOwing();
    detail::afterLastReply(*channel_,
                           [&channel = *channel_, promise] { channel.shutdownOutput(promise); });
    return promise.future();
}

ChannelFuture Conversation::close(Delay timeout) {
    requireLoopOf(channel());
    end_->abandon();
    return closeGracefully(*channel_, timeout);
}

}  // namespace eddy
