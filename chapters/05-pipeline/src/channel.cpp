#include <eddy/channel.hpp>
#include <eddy/log.hpp>

namespace eddy {

EventLoop& Channel::eventLoop() const {
    EventLoop* loop = transport_->loop();
    if (loop == nullptr) {
        throw std::logic_error{"the channel has not been registered with a loop"};
    }
    return *loop;
}

ChannelFuture Channel::shutdownOutput(const ChannelPromise& promise) {
    const auto shutDown = [this, promise] {
        try {
            if (!isActive()) {
                throw ClosedChannelException{"the channel is not connected"};
            }
            writer_->shutdownOutput(promise);
        } catch (...) {
            onWriteFailed(promise, std::current_exception());
        }
    };
    if (inEventLoop()) {
        shutDown();
    } else if (!transport_->invokeLater(shutDown)) {
        promise.tryFailure(ClosedChannelException{});
    }
    return promise.future();
}

void Channel::setAutoRead(bool on) {
    if (transport_->setAutoRead(on) && on) {
        read();
    }
}

void Channel::changeLater(Task change) {
    transport_->invokeLater([this, change = std::move(change)]() mutable {
        try {
            change();
        } catch (...) {
            pipeline_.fireExceptionCaught(std::current_exception());
        }
    });
}

void Channel::serve(detail::OptionRequest& request) {
    assert(inEventLoop());
    request.serve(
        option::kAutoRead, [this] { return isAutoRead(); }, [this](bool on) { setAutoRead(on); });
    transport_->serve(request);
    request.requireServed();
}

void Channel::onActive() {
    pipeline_.fireChannelActive();
    readIfAutoRead();
}

void Channel::onReadComplete() {
    pipeline_.fireChannelReadComplete();
    readIfAutoRead();
}

void Channel::readIfAutoRead() {
    if (isAutoRead()) {
        read();  // from the tail, so that every outbound handler has its say
    }
}

void Channel::onWriteFailed(const Promise<void>& promise, const std::exception_ptr& cause) {
    if (!promise.isVoid()) {
        if (!promise.tryFailure(cause) && !promise.future().isCancelled()) {
            detail::log(LogLevel::Warning,
                        "an operation failed after its promise had completed: " + describe(cause));
        }
    } else if (!inEventLoop()) {
        transport_->invokeLater([this, cause] { onWriteFailed({}, cause); });
    } else if (!failureReported_ && isRegistered()) {
        // An exceptionCaught that writes must not set off another, and a closed channel's
        // thousand failed writes are one piece of news.
        const bool wasOpen = isOpen();
        failureReported_ = true;
        pipeline_.fireExceptionCaught(cause);
        failureReported_ = !wasOpen;
    } else if (isOpen()) {
        detail::log(LogLevel::Warning,
                    "a write failed and no handler could be told: " + describe(cause));
    }
}

void Channel::onUnregistered() {
    pipeline_.fireChannelUnregistered();
    pipeline_.destroy();
}

void Channel::onUnhandledException(const std::exception_ptr& cause) {
    detail::log(LogLevel::Warning,
                "channel " + std::to_string(id()) + ": no handler dealt with " + describe(cause));
}

}  // namespace eddy
