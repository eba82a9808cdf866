#pragma once

#include <atomic>
#include <cstdint>
#include <forward_list>
#include <memory>

#include <eddy/byte_buf.hpp>
#include <eddy/detail/option_request.hpp>
#include <eddy/detail/transport_owner.hpp>
#include <eddy/detail/writer.hpp>
#include <eddy/event_executor.hpp>
#include <eddy/read_pause.hpp>
#include <eddy/socket_address.hpp>

namespace eddy::detail {

/// A channel's life: register, bind or connect, read, close. Netty calls this half of a channel
/// `Unsafe`, because it is safe only on the channel's own loop. Subclasses do the I/O, and nothing
/// here knows how.
///
/// Until it is registered, a transport belongs to the thread that made it; from then on, to one
/// loop for life. Functions that another thread may call say so.
class Transport {
public:
    Transport(const Transport&) = delete;
    Transport& operator=(const Transport&) = delete;
    virtual ~Transport() = default;

    // Its life, in transport.cpp.

    /// Gives the transport to `loop`. If that fails it is closed, with no events, and the cause
    /// goes to `promise`, or with the void promise to the log.
    void registerChannel(EventLoop& loop, const Promise<void>& promise = {});

    void bind(const SocketAddress& address, const Promise<void>& promise);

    /// Starts to connect, or throws.
    virtual void connect(const SocketAddress& remote, const Promise<void>& promise);

    /// It is no longer open when this returns, and the events follow in a later task. Closing
    /// again succeeds. `cause` is the error that forced the close, if there was one.
    void close(const Promise<void>& promise = {}, const std::exception_ptr& cause = nullptr);

    /// Closes with a reset, so that the peer cannot take what it has had for all that there was.
    /// `close` does the same by itself if a write is unsent or a reply is owed.
    void abort(const Promise<void>& promise = {});

    /// Whether a close at this moment would be a reset, for one of those two reasons. The writer
    /// catches up first, which may complete writes and so run their listeners.
    bool wouldCutReply();

    /// How many replies have been promised and not yet written. Any thread may add to it.
    std::atomic<std::uint32_t>& owedReplies() noexcept { return owedReplies_; }

    /// Whether the peer may have missed something: after a reset or an error, for instance.
    /// Any thread.
    bool wasCut() const noexcept { return cut_; }
    void markCut() noexcept { cut_ = true; }

    // Whether it reads, in transport_reading.cpp.

    /// Asks for input.
    void beginRead();

    /// Whether reading goes on by itself. If not, each `beginRead` brings one message. The setter
    /// returns whether that is a change. Any thread.
    bool isAutoRead() const noexcept { return autoRead_; }
    bool setAutoRead(bool on);

    ReadPause pauseReading();
    bool isPaused() const noexcept { return pauses_ > 0; }

    /// Runs `then` in a later task that finds no pause, before anything more is read.
    void whenResumed(Task then);

    /// These two overrule requests and pauses: the first until the input ends, and the second then.
    void readToTheEnd();
    void pauseForGood();
    bool isReadingToTheEnd() const noexcept { return demand_ == Demand::Everything; }

    /// While this is on, it reads unasked and through any pause: a protocol needs input for itself.
    void insistOnReading(bool on);

    /// Whether input is wanted and nothing holds it back.
    bool isReading() const noexcept;

    /// For whoever reads: reports one message, and says whether to go on to another in this pass.
    void deliver(Message&& message);
    bool continueReading() const noexcept { return isReading() && isAutoRead(); }

    // What each kind of transport has of its own.

    virtual void serve(OptionRequest& /*request*/) {}

    /// Whether the peer's end of stream has been read, even if that closed the transport.
    virtual bool isInputShutdown() const noexcept { return false; }

    /// How much has arrived that has not been read.
    virtual std::size_t unreadBytes() const noexcept { return 0; }

    /// Its socket's number, for questions to the kernel, or -1 if it has none.
    virtual int fd() const noexcept { return -1; }

    // Any thread may call the rest.

    virtual Writer& writer();
    virtual ByteBufAllocator& allocator() const noexcept { return ByteBufAllocator::unpooled(); }
    TransportOwner& owner() const noexcept { return *owner_; }

    std::uint64_t id() const noexcept { return id_; }
    bool isOpen() const noexcept { return open_; }
    bool isRegistered() const noexcept { return registered_; }
    bool isActive() const noexcept { return established_ && open_; }
    SocketAddress localAddress() const { return established_ ? local_ : SocketAddress{}; }
    SocketAddress remoteAddress() const { return established_ ? remote_ : SocketAddress{}; }
    Future<void> closeFuture();

    /// Null until `registerChannel`.
    EventLoop* loop() const noexcept { return loop_.get(); }
    bool inEventLoop() const noexcept { return !loop_ || loop_->inEventLoop(); }

    /// Runs `task` on the loop, and keeps the transport alive until then. False if the loop has
    /// shut down, which means that the transport is closed.
    template <typename Callable>
    bool invokeLater(Callable task) {
        return detail::invokeLater(
            *loop_, [alive = owner_->keepAlive(), task = std::move(task)]() mutable { task(); });
    }

protected:
    explicit Transport(TransportOwner& owner);

    /// Records that the transport is bound or connected. It happens once.
    void establish(const SocketAddress& local, const SocketAddress& remote) noexcept;

    /// Tells the owner that the transport has become active.
    void announceActive();

    /// From here until `doClose` has finished, the loop must keep the owner alive.
    virtual void doRegister() = 0;
    virtual void doBind(const SocketAddress& address);

    /// Closes the socket, and calls `done` once the kernel holds none of our buffers. That may be
    /// in a later task, but only if the transport is registered.
    virtual void doClose(Task done) = 0;

    /// Makes the close that follows a reset.
    virtual void resetOnClose() noexcept {}

    /// `isReading()` may have changed.
    virtual void updateReading() = 0;

private:
    friend class eddy::ReadPause;

    enum class Demand : std::uint8_t { AsAsked, Everything, Nothing };

    void dropRequestUnlessAutoRead();
    void resumeReading();
    void runWaiting();

    // lab: begin state
    void register0(const Promise<void>& promise);
    void requireFitToRegister() const;
    void failRegistration(const Promise<void>& promise, const std::exception_ptr& cause);
    void finishClose(const Promise<void>& promise, const std::exception_ptr& cause);
    void markClosed();
    void announceEnd();

    Promise<void> closePromise_;  // void until someone asks for its future
    bool announcedActive_ = false;
    bool closed_ = false;  // `open_` ends when a close begins, and this starts when it finishes
    // lab: end state

    TransportOwner* owner_;
    std::shared_ptr<EventLoop> loop_;
    const std::uint64_t id_;
    SocketAddress local_;
    SocketAddress remote_;
    std::forward_list<Task> waitingToResume_;
    std::uint32_t pauses_ = 0;
    std::atomic<std::uint32_t> owedReplies_{0};
    Demand demand_ = Demand::AsAsked;
    bool readWanted_ = false;
    bool insisted_ = false;
    std::atomic<bool> open_{true};
    std::atomic<bool> registered_{false};
    std::atomic<bool> established_{false};
    std::atomic<bool> autoRead_{true};
    std::atomic<bool> cut_{false};
};

}  // namespace eddy::detail
