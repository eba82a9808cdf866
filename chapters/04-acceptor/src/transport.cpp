// A transport's life. Whether it reads is in transport_reading.cpp.

#include <cassert>
#include <mutex>

#include <eddy/detail/trace.hpp>
#include <eddy/detail/transport.hpp>
#include <eddy/errors.hpp>
#include <eddy/log.hpp>

namespace eddy::detail {
namespace {

std::atomic<std::uint64_t> lastChannelId{0};

}  // namespace

Transport::Transport(TransportOwner& owner) : owner_{&owner}, id_{++lastChannelId} {}

// lab: begin registering
namespace {

// Guards `closePromise_` and `closed_`. It is held so briefly that one serves every transport.
std::mutex closePromiseMutex;

}  // namespace

void Transport::registerChannel(EventLoop& loop, const Promise<void>& promise) {
    if (loop_) {
        throw std::logic_error{"a channel belongs to one loop for life"};
    }
    loop_ = loop.shared_from_this();
    if (!closePromise_.isVoid()) {
        closePromise_.setExecutor(loop);
    }
    if (loop.inEventLoop()) {
        register0(promise);
        return;
    }
    try {
        loop.execute([this, alive = owner_->keepAlive(), promise] { register0(promise); });
    } catch (...) {
        failRegistration(promise, std::current_exception());
    }
}

void Transport::register0(const Promise<void>& promise) {
    EDDY_TRACE_SPAN("register0", {"channel", id_});
    try {
        requireFitToRegister();
        doRegister();
    } catch (...) {
        failRegistration(promise, std::current_exception());
        return;
    }
    registered_ = true;
    owner_->onRegistering();
    promise.trySuccess();
    owner_->onRegistered();
    if (isActive()) {
        announceActive();  // an accepted channel is connected from birth
    }
}

void Transport::requireFitToRegister() const {
    if (!isOpen()) {
        throw ClosedChannelException{};
    }
    if (loop_->isShuttingDown()) {
        throw RejectedExecutionException{loop_->name() + " is shutting down"};
    }
}

void Transport::failRegistration(const Promise<void>& promise, const std::exception_ptr& cause) {
    // No loop will ever look after this socket, and its peer would wait for ever.
    if (open_.exchange(false)) {
        doClose([this] { markClosed(); });
        writer().failAll(cause);
    }
    if (promise.isVoid()) {
        log(LogLevel::Warning, "closed channel " + std::to_string(id_) +
                                   ", which could not be registered: " + describe(cause));
    }
    promise.tryFailure(cause);
}

void Transport::announceActive() {
    if (!std::exchange(announcedActive_, true)) {
        owner_->onActive();
    }
}
// lab: end registering

void Transport::bind(const SocketAddress& address, const Promise<void>& promise) {
    assert(inEventLoop());
    EDDY_TRACE_SPAN("doBind", {"channel", id_});
    try {
        if (!isOpen()) {
            throw ClosedChannelException{};
        }
        if (!isRegistered() || isActive()) {
            throw std::logic_error{"only a registered channel that is not yet active can bind"};
        }
        doBind(address);
    } catch (...) {
        promise.tryFailure(std::current_exception());
        return;
    }
    invokeLater([this] { announceActive(); });
    promise.trySuccess();
}

void Transport::doBind(const SocketAddress& /*address*/) {
    throw UnsupportedOperationException{"only a server channel can bind"};
}

void Transport::connect(const SocketAddress& /*remote*/, const Promise<void>& /*promise*/) {
    throw UnsupportedOperationException{"only a channel made by a Bootstrap can connect"};
}

Writer& Transport::writer() {
    static Writer& cannotWrite = *new Writer;  // never destroyed, since a loop may outlive `main`
    return cannotWrite;
}

void Transport::establish(const SocketAddress& local, const SocketAddress& remote) noexcept {
    local_ = local;
    remote_ = remote;
    established_ = true;  // last: it is what lets other threads read the addresses
}

// A sealed writer has been given all that was meant to be sent.
bool Transport::wouldCutReply() {
    writer().catchUp();
    return writer().hasUnsent() || (owedReplies_ > 0 && !writer().isSealed());
}

void Transport::abort(const Promise<void>& promise) {
    if (isOpen()) {
        markCut();
        resetOnClose();
    }
    close(promise);
}

// lab: begin closing
void Transport::close(const Promise<void>& promise, const std::exception_ptr& cause) {
    assert(inEventLoop());
    if (isOpen() && (cause || wouldCutReply())) {
        markCut();
        resetOnClose();  // an end of stream would tell the peer that it has had everything
    }
    if (open_.exchange(false)) {
        EDDY_TRACE_SPAN("doClose", {"channel", id_});
        doClose([this, promise, cause] { finishClose(promise, cause); });
    } else if (closed_) {
        promise.trySuccess();
    } else {
        closeFuture().addListener([promise](const Future<void>&) { promise.trySuccess(); });
    }
    if (!closed_) {  // the kernel still has some of our buffers
        finishBeforeShutdown(*loop_, closeFuture());
    }
}

void Transport::finishClose(const Promise<void>& promise, const std::exception_ptr& cause) {
    markClosed();
    promise.trySuccess();
    writer().failAll(cause);
    if (isRegistered()) {
        // The caller may be in the middle of a callback, which must end before the next begins.
        invokeLater([this] { announceEnd(); });
    }
}

void Transport::announceEnd() {
    if (announcedActive_) {
        owner_->onInactive();
    }
    registered_ = false;
    owner_->onUnregistered();
}

// Nobody asks for most channels' close future, and it would be a fifth of an idle connection.
Future<void> Transport::closeFuture() {
    const std::scoped_lock lock{closePromiseMutex};
    if (closePromise_.isVoid()) {
        closePromise_ = loop_ ? Promise<void>{*loop_} : Promise<void>::unbound();
        if (closed_) {
            closePromise_.trySuccess();
        }
    }
    return closePromise_.future();
}

void Transport::markClosed() {
    std::unique_lock lock{closePromiseMutex};
    closed_ = true;
    const Promise<void> promise = closePromise_;
    lock.unlock();  // since its listeners may ask for a close future
    promise.trySuccess();
}
// lab: end closing

}  // namespace eddy::detail
