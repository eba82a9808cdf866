#include <eddy/channel.hpp>
#include <eddy/detail/farewell.hpp>
#include <eddy/log.hpp>
#include <eddy/owed_reply.hpp>

namespace eddy {

EventLoop& Channel::eventLoop() const {
    EventLoop* loop = transport_->loop();
    if (loop == nullptr) {
        throw std::logic_error{"the channel has not been registered with a loop"};
    }
    return *loop;
}

ChannelFuture Channel::abort() {
    const ChannelPromise promise = newPromise();
    const auto reset = [this, promise] { transport_->abort(promise); };
    if (inEventLoop()) {
        reset();
    } else if (!transport_->invokeLater(reset)) {
        promise.trySuccess();  // the loop closed the channel when it ended
    }
    return promise.future();
}

ChannelFuture Channel::shutdownOutput(const ChannelPromise& promise) {
    if (!promise.setCancellable(false)) {
        return promise.future();
    }
    if (!inEventLoop()) {
        if (!transport_->invokeLater([this, promise] { shutdownOutput(promise); })) {
            promise.tryFailure(ClosedChannelException{});
        }
    } else if (transport_->owedReplies() > 0) {
        detail::afterLastReply(*this, [this, promise] { shutDownOutputNow(promise); });
    } else {
        shutDownOutputNow(promise);
    }
    return promise.future();
}

void Channel::shutDownOutputNow(const ChannelPromise& promise) {
    detail::afterFarewell(*this, detail::Farewell::Ending::ShutdownOutput, [this, promise] {
        try {
            if (!isActive()) {
                throw ClosedChannelException{"the channel is not connected"};
            }
            writer_->shutdownOutput(promise);
        } catch (...) {
            onWriteFailed(promise, std::current_exception());
        }
    });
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

// An encoder may be half way through the parts of one message. A handler that heard now, and wrote,
// would put its bytes in the middle.
void Channel::onWritabilityChanged() {
    if (inEventLoop() && inWrite_) {
        writabilityUnannounced_ = true;
    } else {
        pipeline_.fireChannelWritabilityChanged();
    }
}

void Channel::endWrite() {
    inWrite_ = false;
    if (writabilityUnannounced_) [[unlikely]] {
        writabilityUnannounced_ = false;
        pipeline_.fireChannelWritabilityChanged();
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
        // An exceptionCaught that writes must not set off another, even from another thread. And
        // once the output has ended, a thousand failed writes are one piece of news.
        const bool couldWrite = isOpen() && !writer_->isOutputShutdown();
        failureReported_ = true;
        pipeline_.fireExceptionCaught(cause);
        if (couldWrite) {
            detail::whenIdle(pipeline_, [this] { failureReported_ = false; });
        }
    } else if (isOpen() && !writer_->isOutputShutdown()) {
        detail::log(LogLevel::Warning,
                    "a write failed and no handler could be told: " + describe(cause));
    }
}

void Channel::onUnregistered() {
    detail::wakeCreditors(*this);
    pipeline_.fireChannelUnregistered();
    pipeline_.destroy();
}

void Channel::onUnhandledException(const std::exception_ptr& cause) {
    detail::log(LogLevel::Warning,
                "channel " + std::to_string(id()) + ": no handler dealt with " + describe(cause));
}

}  // namespace eddy
