#include <algorithm>

#include <eddy/detail/local_address.hpp>
#include <eddy/detail/trace.hpp>
#include <eddy/detail/uring_client.hpp>

namespace eddy::detail {

void UringClient::connect(const SocketAddress& remote, const Promise<void>& promise) {
    if (!isOpen()) {
        throw ClosedChannelException{};
    }
    if (promise.isVoid() || isTrying() || isActive() || !isRegistered()) {
        throw std::logic_error{"connect needs a promise, and a channel that is not connected yet"};
    }
    EDDY_TRACE("doConnect", {"channel", id()}, {"to", remote.toString()});
    abandonSocket();
    target_ = remote;
    attempt_ = promise;
    // Whoever fails the promise ends the try, since `prepare` then finds a socket that nobody
    // wants.
    promise.future().addListener([this, alive = owner().keepAlive()](const Future<void>&) {
        invokeLater([this] { markDue(); });
    });
    closeFuture().addListener([promise](auto&) { promise.tryFailure(ClosedChannelException{}); });
    dial(std::chrono::milliseconds{1});
}

void UringClient::dial(Duration pauseIfNoRoom) {
    try {
        Socket fresh = socket().fresh(target_.family());
        SocketFile file = bindLocal(fresh, source_, target_);
        const std::error_code error = fresh.startConnect(target_);
        if (!error) {
            socket().use(std::move(fresh));
            sourceFile_ = std::move(file);
            markDue();
        } else if (target_.family() == AF_UNIX && error.value() == EAGAIN) {  // its queue is full
            const auto again = [this, alive = owner().keepAlive(), tried = attempt_,
                                pauseIfNoRoom] {
                if (!tried.future().isDone() && isOpen()) {
                    dial(std::min<Duration>(2 * pauseIfNoRoom, std::chrono::milliseconds{250}));
                }
            };
            loop()->schedule(again, pauseIfNoRoom);
        } else {
            throw refusal(error);
        }
    } catch (...) {
        Promise{attempt_}.tryFailure(std::current_exception());  // a listener may start another
    }
}

bool UringClient::prepare() {
    if (isActive()) {
        return UringStream::prepare();
    }
    if (!isOpen()) {
        cancel();
    } else if (!isTrying()) {
        abandonSocket();
    } else if (socket().isOpen() && !isInKernel()) {
        ring().awaitWritable(*this, fd());
        started();
        isWaitingForThisSocket_ = true;
    }
    return UringStream::prepare();
}

// The request has a hold of its own on the socket, so to close ours would not end it.
void UringClient::abandonSocket() {
    cancel();
    isWaitingForThisSocket_ = false;
    isOver_ = false;
    sourceFile_.remove();
    socket().close();
}

void UringClient::onResult(const Completion& /*completion*/) {
    isOver_ = std::exchange(isWaitingForThisSocket_, false);
}

void UringClient::report() {
    if (std::exchange(isOver_, false) && isOpen() && isTrying()) {
        conclude();
    }
    UringStream::report();
}

void UringClient::conclude() {
    const Promise<void> promise = attempt_;
    try {
        if (const std::error_code error = socket().takeError()) {
            throw refusal(error);
        }
        const SocketAddress local = socket().localAddress();
        if (local.family() != AF_UNIX && local.port() == target_.port() &&
            local == socket().remoteAddress()) {  // it has met itself, so nobody listens there
            throw refusal(std::make_error_code(std::errc::connection_refused));
        }
        establish(local, target_);
    } catch (...) {
        promise.tryFailure(std::current_exception());
        return;
    }
    promise.trySuccess();
    announceActive();
}

ConnectException UringClient::refusal(std::error_code error) const {
    return {error, "connect " + target_.toString()};
}

bool UringClient::hasOperationInKernel() const noexcept {
    return isInKernel() || UringStream::hasOperationInKernel();
}

void UringClient::doClose(Task done) {
    sourceFile_.remove();
    UringStream::doClose(std::move(done));
}

void UringClient::serve(OptionRequest& request) {
    request.serve(option::kConnectTimeout, timeout_);
    request.serve(kLocalAddress, source_);
    UringStream::serve(request);
}

}  // namespace eddy::detail
