#include <cassert>

#include <eddy/channel_exceptions.hpp>
#include <eddy/detail/trace.hpp>
#include <eddy/detail/transport.hpp>

namespace eddy::detail {
namespace {

std::uint64_t nextChannelId() noexcept {
    static std::atomic<std::uint64_t> last{0};
    return ++last;
}

}  // namespace

Transport::Transport(TransportListener& listener) : listener_{&listener}, id_{nextChannelId()} {}

void Transport::registerChannel(EventExecutor& loop, const Promise<void>& promise) {
    if (loop_) {
        throw std::logic_error{"a channel belongs to one loop for life"};
    }
    loop_ = loop.shared_from_this();
    closed_.setExecutor(loop);
    if (loop.inEventLoop()) {
        register0(promise);
        return;
    }
    try {
        loop.execute([self = share(), promise] { self->register0(promise); });
    } catch (...) {
        failRegistration(promise, std::current_exception());
    }
}

void Transport::register0(const Promise<void>& promise) {
    EDDY_TRACE_SPAN("register0", {"channel", id_});
    // lab: begin register0
    try {
        requireFitToRegister();
        doRegister();
    } catch (...) {
        failRegistration(promise, std::current_exception());
        return;
    }
    registered_ = true;
    listener_->onRegistering();
    promise.trySuccess();
    listener_->onRegistered();
    if (isActive()) {
        announceActive();  // an accepted channel is connected from birth
    }
    // lab: end register0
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
    // lab: begin failRegistration
    // No loop will ever look after this socket, and its peer would wait for ever.
    if (open_.exchange(false)) {
        doClose();
        closed_.trySuccess();
        listener_->onClosed(cause);
    }
    promise.tryFailure(cause);
    // lab: end failRegistration
}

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

void Transport::establish(const SocketAddress& local, const SocketAddress& remote) noexcept {
    local_ = local;
    remote_ = remote;
    established_ = true;  // last: it is what lets other threads read the addresses
}

void Transport::announceActive() {
    announcedActive_ = true;
    listener_->onActive();
}

void Transport::beginRead() {
    assert(inEventLoop());
    if (!std::exchange(readWanted_, true)) {
        EDDY_TRACE("doBeginRead", {"channel", id_});
        updateInterest();
    }
}

void Transport::cancelRead() {
    assert(inEventLoop());
    readWanted_ = false;
    updateInterest();
}

void Transport::deliver(Message&& message) {
    if (!listener_->isAutoRead()) {
        cancelRead();  // the request has been met. This comes first: the listener may ask again.
    }
    listener_->onRead(std::move(message));
}

ReadPause Transport::pauseReading() {
    assert(inEventLoop());
    ++pauses_;
    EDDY_TRACE("pauseReading", {"channel", id_}, {"pauses", pauses_});
    updateInterest();
    return ReadPause{share()};
}

void Transport::resumeReading() {
    --pauses_;
    EDDY_TRACE("resumeReading", {"channel", id_}, {"pauses", pauses_});
    updateInterest();
}

void Transport::close(const Promise<void>& promise, const std::exception_ptr& cause) {
    assert(inEventLoop());
    // lab: begin close
    if (!open_.exchange(false)) {
        promise.trySuccess();
        return;
    }
    EDDY_TRACE_SPAN("doClose", {"channel", id_});
    doClose();
    closed_.trySuccess();
    promise.trySuccess();
    listener_->onClosed(cause);
    if (isRegistered()) {
        // The caller may be in the middle of a callback, which must end before the next begins.
        invokeLater([this] { announceEnd(); });
    }
    // lab: end close
}

void Transport::announceEnd() {
    // lab: begin announceEnd
    if (announcedActive_) {
        listener_->onInactive();
    }
    registered_ = false;
    listener_->onUnregistered();
    // lab: end announceEnd
}

}  // namespace eddy::detail
