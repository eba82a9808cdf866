#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <eddy/channel_handler_context.hpp>

namespace eddy {

namespace detail {

/// Something that gives handlers its own kind of context.
class HandlerHost {
public:
    /// The factory is called on the channel's loop, and may outlive the host.
    using ContextFactory = std::function<ContextPtr(Channel&, NewHandler&&)>;
    virtual ContextFactory contextFactory() const = 0;

protected:
    ~HandlerHost() = default;
};

}  // namespace detail

/// A channel's handlers: one doubly linked list, with a head that does the I/O and a tail that
/// catches what nobody wanted.
///
/// A handler is given as a `shared_ptr` or a `unique_ptr`. One that has no name is called
/// `Type#0`, `Type#1` and so on. `handlerAdded` runs at once, or at registration if that is still
/// to come; until then, events skip the handler. A channel that has finished closing has no
/// handlers, and drops any that it is given.
///
/// Any thread may change the list. On the channel's loop the change is made at once, and a
/// mistake (a name that is taken or unknown, a handler used twice) throws std::invalid_argument.
/// From elsewhere the change is queued, and a mistake goes to `exceptionCaught`.
class ChannelPipeline final : public ChannelInboundInvoker, public ChannelOutboundInvoker {
public:
    ~ChannelPipeline();

    /// Makes a `Handler` from `arguments`, and adds it. A struct among them needs its type's name:
    /// `addLast<IdleStateHandler>(IdleTimes{.all = 5s})`.
    template <typename Handler, typename... Arguments>
    ChannelPipeline& addFirst(Arguments&&... arguments) {
        return addFirst(detail::makeHandler<Handler>(std::forward<Arguments>(arguments)...));
    }

    template <typename Handler, typename... Arguments>
    ChannelPipeline& addLast(Arguments&&... arguments) {
        return addLast(detail::makeHandler<Handler>(std::forward<Arguments>(arguments)...));
    }

    /// The same, for a handler whose callbacks run on one of `group`'s threads.
    template <typename Handler, std::derived_from<detail::HandlerHost> Group, typename... Arguments>
    ChannelPipeline& addLast(Group& group, Arguments&&... arguments) {
        static_assert(!std::constructible_from<Handler, Group&, Arguments...>,
                      "Is the group for the handler, or to run it on? Use std::make_shared to say");
        return addLast(group, detail::makeHandler<Handler>(std::forward<Arguments>(arguments)...));
    }

    ChannelPipeline& addFirst(detail::NewHandler handler) {
        return addFirst({}, std::move(handler));
    }
    ChannelPipeline& addLast(detail::NewHandler handler) {
        return addLast(std::string{}, std::move(handler));
    }
    ChannelPipeline& addFirst(std::string name, detail::NewHandler handler);
    ChannelPipeline& addLast(std::string name, detail::NewHandler handler);
    ChannelPipeline& addBefore(std::string base, std::string name, detail::NewHandler handler);
    ChannelPipeline& addAfter(std::string base, std::string name, detail::NewHandler handler);

    /// Adds a handler whose callbacks run on one of `group`'s threads, and not on the loop.
    ChannelPipeline& addLast(const detail::HandlerHost& group, detail::NewHandler handler) {
        return addLast(group, {}, std::move(handler));
    }
    ChannelPipeline& addLast(const detail::HandlerHost& group, std::string name,
                             detail::NewHandler handler);

    /// A handler may remove itself in a callback, and still pass the event on afterwards.
    ChannelPipeline& remove(std::string name);
    ChannelPipeline& remove(const ChannelHandler& handler);

    /// Adds the new handler, then removes the old. What the old one still passes on, in either
    /// direction, goes to the new one.
    ChannelPipeline& replace(std::string oldName, std::string newName, detail::NewHandler handler);

    /// The first handler that is a `Handler`, or null. The channel's loop only.
    template <std::derived_from<ChannelHandler> Handler>
    std::shared_ptr<Handler> get() const {
        for (const Node& node : nodes()) {
            if (auto handler = std::dynamic_pointer_cast<Handler>(node->handler_)) {
                return handler;
            }
        }
        return nullptr;
    }

    /// The handlers' names from head to tail. The channel's loop only.
    std::vector<std::string> names() const;

    /// Any thread.
    Channel& channel() const noexcept { return head_.channel(); }

private:
    friend class Channel;
    friend bool detail::isBusy(const ChannelPipeline& pipeline) noexcept;
    friend void detail::whenIdle(ChannelPipeline& pipeline, Task then);

    using Node = detail::ContextPtr;
    enum class Stage : std::uint8_t { BeforeRegistration, Live, Destroyed };

    // pipeline_ends.cpp
    explicit ChannelPipeline(Channel& channel);
    template <typename End>
    static ChannelHandlerContext contextOfEnd(Channel& channel, const char* name);

    // channel_pipeline.cpp: the list
    template <typename Edit>
    ChannelPipeline& edit(Edit&& change);
    template <typename FindPlace>
    ChannelPipeline& add(std::string&& name, detail::NewHandler&& handler, FindPlace findPlace);
    std::vector<Node> nodes() const;
    ChannelHandlerContext* find(std::string_view name) const;
    ChannelHandlerContext& require(std::string_view name) const;
    void nameAfterType(detail::NewHandler& handler) const;
    void admit(std::string&& name, detail::NewHandler& handler,
               const ChannelHandlerContext* replaced = nullptr) const;
    Node newNode(detail::NewHandler&& handler) const;

    // handler_lifecycle.cpp: handlerAdded and handlerRemoved
    void insertAfter(ChannelHandlerContext& prev, const Node& node);
    void addPendingHandlers();
    void removeNode(const Node& node);
    void replaceNode(const Node& old, const Node& fresh);
    // lab: begin steps
    void callHandlerAdded(const Node& node);
    void callHandlerRemoved(const Node& node);
    void releaseLater(const Node& node);
    // lab: end steps
    void release(const Node& node);
    ChannelHandlerContext* firstBusy() const noexcept;
    void destroy();

    // unhandled_message.cpp
    void logUnhandled(const Message& message) const;

    ChannelHandlerContext head_;
    ChannelHandlerContext tail_;
    Stage stage_ = Stage::BeforeRegistration;
};

}  // namespace eddy
