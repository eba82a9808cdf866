#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include <eddy/detail/lazy_promise.hpp>
#include <eddy/detail/transport_listener.hpp>
#include <eddy/event_executor.hpp>
#include <eddy/read_pause.hpp>
#include <eddy/socket_address.hpp>

namespace eddy::detail {

/// A channel's life: register, bind, read, close. Netty calls this half of a channel `Unsafe`,
/// because it is safe only on the channel's own loop. Subclasses do the I/O.
///
/// Until it is registered, a transport belongs to the thread that made it; from then on, to one
/// loop for life. Functions that another thread may call say so.
class Transport {
public:
    Transport(const Transport&) = delete;
    Transport& operator=(const Transport&) = delete;
    virtual ~Transport() = default;

    /// Gives the transport to `loop`. If that fails it is closed, with no events.
    void registerChannel(EventExecutor& loop, const Promise<void>& promise);

    void bind(const SocketAddress& address, const Promise<void>& promise);

    /// Asks for input, and withdraws the request.
    void beginRead();
    void cancelRead();

    ReadPause pauseReading();

    /// Whether input is wanted and nothing holds it back.
    bool isReading() const noexcept { return readWanted_ && pauses_ == 0 && isActive(); }

    /// For whoever reads: reports one message, and says whether to go on to another in this pass.
    void deliver(Message&& message);
    bool continueReading() const noexcept { return isReading() && listener_->isAutoRead(); }

    /// Closes at once; the events follow in a later task. Closing again succeeds.
    /// `cause` is the error that forced the close, if there was one.
    void close(const Promise<void>& promise = {}, const std::exception_ptr& cause = nullptr);

    /// Tells the listener that the transport has become active.
    void announceActive();

    TransportListener& listener() const noexcept { return *listener_; }

    // Any thread may call the rest.

    std::uint64_t id() const noexcept { return id_; }
    bool isOpen() const noexcept { return open_; }
    bool isRegistered() const noexcept { return registered_; }
    bool isActive() const noexcept { return established_ && open_; }
    SocketAddress localAddress() const noexcept { return established_ ? local_ : SocketAddress{}; }
    SocketAddress remoteAddress() const noexcept {
        return established_ ? remote_ : SocketAddress{};
    }
    Future<void> closeFuture() { return closed_.future(loop()); }

    /// Null until `registerChannel`.
    EventExecutor* loop() const noexcept { return loop_.get(); }
    bool inEventLoop() const noexcept { return !loop_ || loop_->inEventLoop(); }

    /// Runs `task` on the loop, and keeps the transport alive until then. False if the loop has
    /// shut down, which means that the transport is closed.
    template <typename Callable>
    bool invokeLater(Callable task) {
        return detail::invokeLater(*loop_,
                                   [self = share(), task = std::move(task)]() mutable { task(); });
    }

protected:
    explicit Transport(TransportListener& listener);

    /// A pointer to this transport that keeps its owner alive.
    std::shared_ptr<Transport> share() { return {listener_->keepAlive(), this}; }

    /// Records that the transport is bound or connected. It happens once.
    void establish(const SocketAddress& local, const SocketAddress& remote) noexcept;

    virtual void doRegister() = 0;
    virtual void doBind(const SocketAddress& address);
    virtual void doClose() = 0;

    /// `isReading()` may have changed.
    virtual void updateInterest() = 0;

private:
    friend class eddy::ReadPause;

    void register0(const Promise<void>& promise);
    void requireFitToRegister() const;
    void failRegistration(const Promise<void>& promise, const std::exception_ptr& cause);
    void announceEnd();
    void resumeReading();

    TransportListener* listener_;
    std::shared_ptr<EventExecutor> loop_;
    LazyPromise closed_;
    const std::uint64_t id_;
    SocketAddress local_;
    SocketAddress remote_;
    std::uint32_t pauses_ = 0;
    bool readWanted_ = false;
    bool announcedActive_ = false;
    std::atomic<bool> open_{true};
    std::atomic<bool> registered_{false};
    std::atomic<bool> established_{false};
};

}  // namespace eddy::detail
