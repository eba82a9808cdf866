#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include <eddy/byte_buf.hpp>
#include <eddy/channel_inbound_invoker.hpp>
#include <eddy/channel_outbound_invoker.hpp>
#include <eddy/detail/new_handler.hpp>
#include <eddy/detail/stand_in.hpp>

namespace eddy {

class ChannelPipeline;
class ContextHandle;

namespace detail {
enum class HandlerState : std::uint8_t { Pending, Added, Removed };
}

/// A handler's place in one pipeline: a node of the doubly linked list. Through it the handler
/// passes events on and starts operations. Any thread may call any public function.
class ChannelHandlerContext final : public ChannelInboundInvoker,
                                    public ChannelOutboundInvoker,
                                    public std::enable_shared_from_this<ChannelHandlerContext> {
public:
    /// Only a channel and its pipeline can make one. With no `name` it takes the handler's first.
    class Key {
        friend class Channel;
        friend class ChannelPipeline;
        Key() = default;
    };
    ChannelHandlerContext(Key key, Channel& channel, std::string name, detail::NewHandler handler);

    Channel& channel() const noexcept { return *channel_; }
    ChannelPipeline& pipeline() const noexcept;
    ByteBufAllocator& alloc() const noexcept;
    const std::string& name() const noexcept { return *name_; }

    /// Where this handler's callbacks run: the channel's loop, unless it was added with a group.
    EventExecutor& executor() const;

    /// Something to keep, for work that goes on after the callback.
    ContextHandle handle();

private:
    friend class ChannelInboundInvoker;
    friend class ChannelOutboundInvoker;
    friend class ChannelPipeline;

    // A share of the context alone would not keep its channel alive; `handle()` does.
    using enable_shared_from_this::shared_from_this;
    using enable_shared_from_this::weak_from_this;

    EventExecutor& loop() const;
    bool isRemoved() const noexcept { return state_ == detail::HandlerState::Removed; }
    bool takes(detail::Event event) const noexcept { return (mask_ & detail::bitOf(event)) != 0; }

    // inbound.cpp
    ChannelHandlerContext& findContextInbound(detail::Event event) const noexcept;
    template <auto Callback, typename... Arguments>
    [[gnu::always_inline]] inline void passInbound(detail::Event event, Arguments&&... arguments);

    // outbound.cpp
    ChannelHandlerContext& findContextOutbound(detail::Event event) const noexcept;
    template <auto Callback>
    [[gnu::always_inline]] inline void passOutbound(detail::Event event);
    template <auto Callback, typename... Arguments>
    [[gnu::always_inline]] inline void passOutbound(detail::Event event,
                                                    const ChannelPromise& promise,
                                                    Arguments&&... arguments);
    void passWrite(Message&& message, const ChannelPromise& promise);
    void queueWrite(Message&& message, const ChannelPromise& promise);

    /// Calls `action(*this)` on the channel's loop. False if the loop has shut down.
    template <typename Action>
    [[gnu::noinline]] bool hopToLoop(Action action);

    /// Deals with the exception that this context's handler has just thrown.
    void handleCurrentException(detail::Event event) noexcept;

    /// Null unless the handler runs away from the loop.
    detail::StandIn* standIn() const noexcept { return extras_ ? extras_->standIn.get() : nullptr; }
    void useStandIn(std::shared_ptr<detail::StandIn> standIn);
    void releaseHandler() noexcept;

    // Only the channel's loop touches the links, the mask and the state.
    std::shared_ptr<ChannelHandlerContext> prev_;
    std::shared_ptr<ChannelHandlerContext> next_;
    detail::EventMask mask_ = 0;  // empty until handlerAdded, and again once it is unlinked
    detail::EventMask overridden_;
    detail::HandlerState state_ = detail::HandlerState::Pending;

    Channel* channel_;
    ChannelHandler* receiver_;  // the handler, or its stand-in
    std::shared_ptr<ChannelHandler> handler_;
    const std::string* name_;

    /// What few contexts need is kept apart, since a connection has several contexts.
    struct Extras {
        std::string name;
        std::shared_ptr<detail::StandIn> standIn;
        std::shared_ptr<EventExecutor> executor;
    };
    std::unique_ptr<Extras> extras_;
};

/// A context that may be kept, copied and used from any thread: `handle->writeAndFlush(...)`.
///
/// It keeps the context and its channel in memory, but not open. After the handler's removal it
/// still passes things on; after the channel has closed or its loop has ended, they fail.
class ContextHandle {
public:
    ChannelHandlerContext& operator*() const noexcept { return *context_; }
    ChannelHandlerContext* operator->() const noexcept { return context_.get(); }

private:
    friend class ChannelHandlerContext;

    ContextHandle(std::shared_ptr<Channel> channel,
                  std::shared_ptr<ChannelHandlerContext> context) noexcept
        : channel_{std::move(channel)}, context_{std::move(context)} {}

    std::shared_ptr<Channel> channel_;
    std::shared_ptr<ChannelHandlerContext> context_;
};

template <typename Action>
bool ChannelHandlerContext::hopToLoop(Action action) {
    return detail::invokeLater(
        loop(), [self = handle(), action = std::move(action)]() mutable { action(*self); });
}

}  // namespace eddy
