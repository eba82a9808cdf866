#pragma once

#include <atomic>
#include <cassert>
#include <cstdint>
#include <forward_list>
#include <memory>
#include <optional>
#include <string>

#include <eddy/channel_exceptions.hpp>
#include <eddy/channel_option.hpp>
#include <eddy/channel_pipeline.hpp>
#include <eddy/detail/channel_parts.hpp>
#include <eddy/detail/pipeline_ends.hpp>

namespace eddy {

/// A connection or a listening socket: a transport and a pipeline. It lives in a `shared_ptr`,
/// and its loop keeps it alive until it has closed.
///
/// Until it is registered it belongs to the thread that made it, and then to one loop for life.
/// From then on any thread may call any function that does not say "the channel's loop only".
class Channel : public ChannelOutboundInvoker, public std::enable_shared_from_this<Channel> {
public:
    virtual ~Channel() = default;

    /// A number that no other channel in this process has.
    std::uint64_t id() const noexcept { return parts_.transport->id(); }

    ChannelPipeline& pipeline() noexcept { return pipeline_; }
    ByteBufAllocator& alloc() const noexcept { return *parts_.allocator; }

    /// Throws std::logic_error if the channel has not been given to a loop yet.
    EventExecutor& eventLoop() const;

    /// Whether the caller may use the functions that are for the channel's loop only.
    bool inEventLoop() const noexcept { return parts_.transport->inEventLoop(); }

    bool isOpen() const noexcept { return parts_.transport->isOpen(); }
    bool isRegistered() const noexcept { return parts_.transport->isRegistered(); }

    /// Open, and bound or connected.
    bool isActive() const noexcept { return parts_.transport->isActive(); }

    /// Empty until the channel is active; they stay after it closes.
    SocketAddress localAddress() const noexcept { return parts_.transport->localAddress(); }
    SocketAddress remoteAddress() const noexcept { return parts_.transport->remoteAddress(); }

    /// Succeeds when the channel closes, for whatever reason.
    ChannelFuture closeFuture() { return {parts_.transport->closeFuture(), shared_from_this()}; }

    /// Whether it is open, with few enough bytes waiting to be sent. A write is never refused for
    /// want of room, so whoever writes must look at this. Writes on their way from other threads
    /// count, so one burst makes even a healthy peer unwritable for a moment.
    bool isWritable() const noexcept { return isOpen() && parts_.writer->isWritable(); }
    std::size_t pendingWriteBytes() const noexcept { return parts_.writer->pendingBytes(); }

    /// Sends the peer an end of stream, and goes on reading. As with `close`, writes that the
    /// kernel has not taken yet fail, so call it once the last write has succeeded.
    ChannelFuture shutdownOutput() { return shutdownOutput(newPromise()); }
    ChannelFuture shutdownOutput(const ChannelPromise& promise);

    /// With autoRead off, the channel reads one message for each call of `read()`.
    bool isAutoRead() const noexcept { return autoRead_; }
    void setAutoRead(bool on);

    /// Stops reading, whatever autoRead says, until the result is released.
    /// The channel's loop only.
    ReadPause pauseReading() { return parts_.transport->pauseReading(); }

    /// On the loop a failure throws. From elsewhere the change is queued, and a failure goes to
    /// `exceptionCaught`.
    template <typename T>
    void setOption(const ChannelOption<T>& option, ChannelOption<T>::Value value) {
        applyOption(option.name_, [this, set = option.set_, value] { set(*this, value); });
    }

    /// The channel's loop only.
    template <typename T>
    T option(const ChannelOption<T>& option) {
        assert(inEventLoop());
        return option.get_(*this);
    }

    /// The attribute, which is empty at first. Attributes are destroyed after the last handler
    /// has been removed. The channel's loop only.
    template <typename T>
    std::optional<T>& attr(const AttributeKey<T>& key) {
        assert(inEventLoop());
        Message& slot = attribute(key.name(), std::optional<T>{});
        return slot.as<std::optional<T>>();
    }

    /// As in Netty, this is for the library's own use and may change in any release.
    detail::ChannelParts& unsafe() noexcept { return parts_; }

protected:
    /// A subclass's constructor must fill in `unsafe()`.
    Channel();

    /// What the subclass's transport must report to.
    detail::TransportListener& head() noexcept { return head_; }

    /// What becomes of things that reach the tail: a message is dropped, an exception logged.
    virtual void onUnhandledMessage(Message&& /*message*/) {}
    virtual void onUnhandledException(const std::exception_ptr& cause);

private:
    friend class ChannelPipeline;
    friend class detail::Tail;

    void applyOption(std::string_view name, Task set);
    Message& attribute(const std::string& name, Message&& initial);
    void clearAttributesLater();

    detail::ChannelParts parts_;
    std::forward_list<std::pair<std::string, Message>> attributes_;
    detail::Head head_{*this};
    detail::Tail tail_;
    ChannelPipeline pipeline_;
    std::atomic<bool> autoRead_{true};
};

}  // namespace eddy
