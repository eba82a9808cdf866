#pragma once

#include <cassert>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include <eddy/channel_exceptions.hpp>
#include <eddy/channel_option.hpp>
#include <eddy/channel_pipeline.hpp>
#include <eddy/detail/transport.hpp>

namespace eddy {

namespace detail {
class Head;
class Tail;

/// Where the library keeps what few channels need. The channel's loop only.
AttributeMap& partsOf(Channel& channel) noexcept;
}  // namespace detail

/// A connection or a listening socket: a transport and a pipeline. It lives in a `shared_ptr`,
/// and its loop keeps it alive until it has closed.
///
/// Until it is registered it belongs to the thread that made it, and then to one loop for life.
/// From then on any thread may call any function that does not say "the channel's loop only".
class Channel : private detail::TransportOwner,
                public ChannelOutboundInvoker,
                public std::enable_shared_from_this<Channel> {
public:
    /// A number that no other channel in this process has.
    std::uint64_t id() const noexcept { return transport_->id(); }

    ChannelPipeline& pipeline() noexcept { return pipeline_; }
    ByteBufAllocator& alloc() const noexcept { return transport_->allocator(); }

    /// Throws std::logic_error if the channel has not been given to a loop yet.
    EventLoop& eventLoop() const;

    /// Whether the caller may use the functions that are for the channel's loop only.
    bool inEventLoop() const noexcept { return transport_->inEventLoop(); }

    bool isOpen() const noexcept { return transport_->isOpen(); }
    bool isRegistered() const noexcept { return transport_->isRegistered(); }

    /// Open, and bound or connected.
    bool isActive() const noexcept { return transport_->isActive(); }

    /// Empty until the channel is active; they stay after it closes.
    SocketAddress localAddress() const noexcept { return transport_->localAddress(); }
    SocketAddress remoteAddress() const noexcept { return transport_->remoteAddress(); }

    /// Succeeds when the channel closes, for whatever reason.
    ChannelFuture closeFuture() { return {transport_->closeFuture(), shared_from_this()}; }

    /// Whether it is open, with few enough bytes waiting to be sent. A write is never refused for
    /// want of room, so whoever writes must look at this. Writes on their way from other threads
    /// count, so one burst makes even a healthy peer unwritable for a moment.
    bool isWritable() const noexcept { return isOpen() && writer_->isWritable(); }
    std::size_t pendingWriteBytes() const noexcept { return writer_->pendingBytes(); }

    /// Closes at once with a reset, and asks no handler. The peer's next read or write fails, so
    /// it cannot mistake what it has had for a whole reply. What the kernel has not sent is lost.
    ChannelFuture abort();

    /// Sends the peer an end of stream, and goes on reading. Writes that the kernel has not taken
    /// yet fail, so call it once the last write has succeeded. If a reply is owed (see OwedReply)
    /// it first waits until that has been sent.
    ChannelFuture shutdownOutput() { return shutdownOutput(newPromise()); }
    ChannelFuture shutdownOutput(const ChannelPromise& promise);

    /// With autoRead off, the channel reads one message for each call of `read()`.
    bool isAutoRead() const noexcept { return transport_->isAutoRead(); }
    void setAutoRead(bool on);

    /// Stops reading, whatever autoRead says, until the result is released.
    /// The channel's loop only.
    ReadPause pauseReading() { return transport_->pauseReading(); }

    /// On the loop a failure throws. From elsewhere the change is queued, and a failure goes to
    /// `exceptionCaught`.
    template <typename T>
    void setOption(const ChannelOption<T>& option, ChannelOption<T>::Value value) {
        auto change = [this, request = detail::OptionRequest{option, std::move(value)}]() mutable {
            serve(request);
        };
        if (inEventLoop()) {
            change();
        } else {
            changeLater(std::move(change));
        }
    }

    /// The channel's loop only.
    template <typename T>
    T option(const ChannelOption<T>& option) {
        detail::OptionRequest request{option};
        serve(request);
        return request.value<T>();
    }

    /// The attribute, which is empty at first. Attributes are destroyed after the last handler
    /// has been removed. The channel's loop only.
    template <typename T>
    std::optional<T>& attr(const AttributeKey<T>& key) {
        assert(inEventLoop());
        return attributes_[key];
    }

    /// As in Netty, this is for the library's own use and may change in any release.
    detail::Transport& unsafe() const noexcept { return *transport_; }

protected:
    /// Makes a transport of the given kind, from its owner and `arguments`.
    template <std::derived_from<detail::Transport> Kind, typename... Arguments>
    explicit Channel(std::in_place_type_t<Kind> /*kind*/, Arguments&&... arguments)
        : ChannelOutboundInvoker{nullptr},
          transport_{std::make_unique<Kind>(static_cast<TransportOwner&>(*this),
                                            std::forward<Arguments>(arguments)...)} {
        startFrom(pipeline_.tail_);
    }

    /// What becomes of things that reach the tail: they are logged, and dropped.
    virtual void onUnhandledMessage(Message&& message) { pipeline_.logUnhandled(message); }
    virtual void onUnhandledException(const std::exception_ptr& cause);

private:
    friend class ChannelHandlerContext;
    friend class ChannelPipeline;
    friend detail::AttributeMap& detail::partsOf(Channel& channel) noexcept;
    friend class detail::Head;
    friend class detail::Tail;

    /// Queues a change that another thread has asked for. What it throws goes to `exceptionCaught`.
    void changeLater(Task change);
    void serve(detail::OptionRequest& request);

    // What the transport reports becomes events in the pipeline.
    std::shared_ptr<void> keepAlive() final { return shared_from_this(); }
    void onRegistering() final { pipeline_.addPendingHandlers(); }
    void onRegistered() final { pipeline_.fireChannelRegistered(); }
    void onActive() final;
    void onRead(Message&& message) final { pipeline_.fireChannelRead(std::move(message)); }
    void onReadComplete() final;
    void onError(const std::exception_ptr& cause) final { pipeline_.fireExceptionCaught(cause); }
    void onEvent(Message&& event) final { pipeline_.fireUserEventTriggered(std::move(event)); }
    void onWritabilityChanged() final;
    void onWriteFailed(const Promise<void>& promise, const std::exception_ptr& cause) final;
    void onInactive() final { pipeline_.fireChannelInactive(); }
    void onUnregistered() final;
    void readIfAutoRead();
    void endWrite();
    void shutDownOutputNow(const ChannelPromise& promise);

    const std::unique_ptr<detail::Transport> transport_;
    detail::Writer* const writer_ = &transport_->writer();
    detail::AttributeMap attributes_;
    ChannelPipeline pipeline_{*this};
    bool failureReported_ = false;
    bool inWrite_ = false;
    bool writabilityUnannounced_ = false;
};

inline detail::AttributeMap& detail::partsOf(Channel& channel) noexcept {
    return channel.attributes_;
}

template <typename Action>
bool ChannelHandlerContext::hopToLoop(Action action) {
    return detail::invokeLater(
        channel_->eventLoop(),
        [self = handle(), action = std::move(action)]() mutable { action(*self); });
}

}  // namespace eddy
