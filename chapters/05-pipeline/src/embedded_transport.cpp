#include <eddy/detail/embedded_parts.hpp>
#include <eddy/detail/messages.hpp>

namespace eddy::detail {

void EmbeddedTransport::serve(OptionRequest& request) {
    writer_.serve(request);
    request.serve(option::kAllowHalfClosure, allowHalfClosure_);
    if (!request.isServed()) {
        request.serveFrom(otherOptions_);
    }
}

std::size_t EmbeddedTransport::unreadBytes() const noexcept {
    std::size_t total = 0;
    for (const Message& message : unread_) {
        total += sizeOf(message);
    }
    return total;
}

void EmbeddedTransport::receive(Message&& message) {
    if (peerEnded_) {
        throw std::logic_error{"the peer has ended its stream, and can send no more"};
    }
    unread_.push_back(std::move(message));
    updateReading();
}

void EmbeddedTransport::receiveEndOfStream() {
    peerEnded_ = true;
    updateReading();
}

void EmbeddedTransport::updateReading() {
    if (isReading() && (!unread_.empty() || peerEnded_) && !std::exchange(passQueued_, true)) {
        invokeLater([this] {
            if (isReading()) {
                readPass();
            }
            passQueued_ = false;
            updateReading();
        });
    }
}

void EmbeddedTransport::readPass() {
    const bool endOfStream = unread_.empty();
    for (bool more = !endOfStream; more; more = continueReading() && !unread_.empty()) {
        Message message = std::move(unread_.front());
        unread_.pop_front();
        deliver(std::move(message));
    }
    owner().onReadComplete();
    if (endOfStream) {
        onEndOfStream();
    }
}

void EmbeddedTransport::onEndOfStream() {
    pauseForGood();
    inputShutdown_ = true;
    if (allowHalfClosure_ && isOpen()) {
        owner().onEvent(ChannelInputShutdownEvent{});
        owner().onEvent(ChannelInputShutdownReadComplete{});
    } else {
        close();
    }
}

}  // namespace eddy::detail
