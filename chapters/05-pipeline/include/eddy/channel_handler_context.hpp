#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

#include <eddy/byte_buf.hpp>
#include <eddy/channel_inbound_invoker.hpp>
#include <eddy/channel_outbound_invoker.hpp>
#include <eddy/detail/handler_locals.hpp>
#include <eddy/detail/intrusive_ptr.hpp>
#include <eddy/detail/new_handler.hpp>
#include <eddy/event_executor.hpp>

namespace eddy {

class ChannelPipeline;
class ContextHandle;

namespace detail {
enum class HandlerState : std::uint8_t { Pending, Added, Removed };
using ContextPtr = IntrusivePtr<ChannelHandlerContext>;

/// Whether a handler on another thread has events to work through; and to run `then` once none has.
/// The channel's loop only.
bool isBusy(const ChannelPipeline& pipeline) noexcept;
void whenIdle(ChannelPipeline& pipeline, Task then);
}  // namespace detail

/// A handler's place in one pipeline: a node of the doubly linked list. Through it the handler
/// passes events on and starts operations. Any thread may call any public function that does
/// not say otherwise.
class ChannelHandlerContext : public ChannelInboundInvoker, public ChannelOutboundInvoker {
public:
    virtual ~ChannelHandlerContext() = default;

    Channel& channel() const noexcept { return *channel_; }
    ChannelPipeline& pipeline() const noexcept;
    ByteBufAllocator& alloc() const noexcept;
    const std::string& name() const noexcept { return name_->text; }

    /// Where this handler's callbacks run: the channel's loop, unless it was added with a group.
    virtual EventExecutor& executor() const;

    /// Something to keep, for work that goes on after the callback.
    ContextHandle handle();

    /// Timers that end with the handler: they are cancelled before `handlerRemoved`, so a task may
    /// capture `this` and `&ctx`. What it throws goes to the handler's `exceptionCaught`.
    /// Only `executor()`'s thread may call these.
    Future<void> schedule(Task task, Delay delay);
    Future<void> scheduleAtFixedRate(Task task, Delay initialDelay, Delay period);

protected:
    /// Events go to `receiver`, which is the handler itself unless a subclass has another.
    ChannelHandlerContext(Channel& channel, ChannelHandler& receiver, detail::NewHandler&& handler);

    /// Takes this context out of the list. It keeps its own links, so that its handler can still
    /// pass things on; with an `heir`, they both lead there.
    virtual void unlink(ChannelHandlerContext* heir);

    /// Whether events are still on their way through; and to run `then` once they are not.
    virtual bool isBusy() const noexcept { return false; }
    virtual void whenIdle(Task then) { then(); }

    virtual detail::HandlerLocals* locals();

private:
    friend class ChannelInboundInvoker;
    friend class ChannelOutboundInvoker;
    friend class ChannelPipeline;
    friend detail::ContextPtr;
    friend void detail::whenIdle(ChannelPipeline& pipeline, Task then);
    friend detail::HandlerLocals* detail::localsOf(ChannelHandlerContext& ctx);

    bool isRemoved() const noexcept { return state_ == detail::HandlerState::Removed; }
    bool takes(detail::Event event) const noexcept { return (mask_ & detail::bitOf(event)) != 0; }
    void skipUnlinked();
    void dropLocals();

    // lab: begin steps
    void linkAfter(ChannelHandlerContext& prev);

    // inbound.cpp
    ChannelHandlerContext& findContextInbound(detail::Event event) const noexcept;
    [[gnu::noinline]] void queueRead(Message&& message);
    template <auto Callback, typename... Arguments>
    void passInbound(detail::Event event, Arguments&&... arguments);

    // outbound.cpp
    ChannelHandlerContext& findContextOutbound(detail::Event event) const noexcept;
    template <auto Callback>
    void passOutbound(detail::Event event);
    template <auto Callback, typename... Arguments>
    void passOutbound(detail::Event event, const ChannelPromise& promise, Arguments&&... arguments);
    // lab: end steps
    void passWrite(Message&& message, const ChannelPromise& promise);
    [[gnu::noinline]] void queueWrite(Message&& message, const ChannelPromise& promise);

    /// Calls `action(*this)` on the channel's loop. False if the loop has shut down.
    template <typename Action>
    [[gnu::noinline]] bool hopToLoop(Action action);

    /// Deals with the exception that this context's handler has just thrown.
    void handleCurrentException(detail::Event event) noexcept;

    // Only the channel's loop touches the links, the masks and the state. The last three share one
    // word, because a connection has half a dozen contexts.
    detail::ContextPtr prev_;
    detail::ContextPtr next_;
    unsigned mask_ : detail::kEventCount = 0;  // empty until handlerAdded, and again once unlinked
    unsigned overridden_ : detail::kEventCount;
    detail::HandlerState state_ : 2 = detail::HandlerState::Pending;

    detail::OwnerCount owners_{0};
    Channel* channel_;
    ChannelHandler* receiver_;
    std::shared_ptr<ChannelHandler> handler_;
    detail::IntrusivePtr<detail::Name> name_;
};

/// A context that may be kept, copied and used from any thread: `handle->writeAndFlush(...)`.
///
/// It keeps the context and its channel in memory, but not open. After the handler's removal it
/// still passes things on; after the channel has closed or its loop has ended, they fail.
class ContextHandle {
public:
    /// Empty, like one that has been moved from. To use it throws std::logic_error.
    ContextHandle() noexcept = default;

    ContextHandle(const ContextHandle&) = default;
    ContextHandle(ContextHandle&&) noexcept = default;
    ~ContextHandle() = default;

    /// By a swap, so that the old context goes before its channel, as it does in the destructor.
    ContextHandle& operator=(ContextHandle other) noexcept {
        std::swap(channel_, other.channel_);
        std::swap(context_, other.context_);
        return *this;
    }

    explicit operator bool() const noexcept { return context_.get() != nullptr; }

    ChannelHandlerContext& operator*() const { return *operator->(); }
    ChannelHandlerContext* operator->() const {
        if (!*this) {
            throw std::logic_error{"this ContextHandle is empty; get one from ctx.handle()"};
        }
        return context_.get();
    }

private:
    friend class ChannelHandlerContext;

    ContextHandle(std::shared_ptr<Channel> channel, detail::ContextPtr context) noexcept
        : channel_{std::move(channel)}, context_{std::move(context)} {}

    std::shared_ptr<Channel> channel_;
    detail::ContextPtr context_;
};

}  // namespace eddy
