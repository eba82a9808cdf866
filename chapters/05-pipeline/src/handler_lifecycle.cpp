// What a handler is told as it joins and leaves a pipeline, and when it is destroyed.

#include <ranges>

#include <eddy/channel.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy {

using State = detail::HandlerState;

void ChannelPipeline::insertAfter(const Node& prev, const Node& node) {
    linkAfter(prev, node);
    if (stage_ == Stage::Live) {
        callHandlerAdded(node);
    }
}

void ChannelPipeline::addPendingHandlers() {
    stage_ = Stage::Live;
    for (const Node& node : nodes()) {
        if (node->state_ == State::Pending) {  // an earlier handlerAdded may have removed it
            callHandlerAdded(node);
        }
    }
}

void ChannelPipeline::callHandlerAdded(const Node& node) {
    EDDY_TRACE_SPAN("handlerAdded", {"channel", channel().id()}, {"handler", node->name()},
                    {"after", node->prev_->name()});
    node->state_ = State::Added;
    node->mask_ = node->overridden_;
    try {
        node->receiver_->handlerAdded(*node);
    } catch (...) {
        if (!node->isRemoved()) {
            removeNode(node);
        }
        fireExceptionCaught(std::current_exception());
    }
}

void ChannelPipeline::removeNode(const Node& node) {
    if (std::exchange(node->state_, State::Removed) == State::Pending) {
        unlink(node);  // it never had handlerAdded, so it gets no handlerRemoved
    } else if (node->standIn() != nullptr) {
        // Later events must not overtake those that are away on the other thread, so the
        // stand-in stays in the list until all of them are back.
        callHandlerRemoved(node);
        node->standIn()->whenFinished(*node, [node] {
            unlink(node);
            releaseLater(node);
        });
    } else {
        unlink(node);
        callHandlerRemoved(node);
        releaseLater(node);
    }
}

void ChannelPipeline::replaceNode(const Node& old, const Node& fresh) {
    if (old->standIn() != nullptr || old->state_ == State::Pending) {
        insertAfter(old, fresh);
        if (!old->isRemoved()) {
            removeNode(old);
        }
        return;
    }
    // lab: begin replaceNode
    old->state_ = State::Removed;
    linkAfter(old, fresh);
    unlink(old);
    old->prev_ = fresh;
    // The new handler first: the old one's handlerRemoved may pass on what it was still holding.
    callHandlerAdded(fresh);
    callHandlerRemoved(old);
    releaseLater(old);
    // lab: end replaceNode
}

void ChannelPipeline::callHandlerRemoved(const Node& node) {
    EDDY_TRACE_SPAN("handlerRemoved", {"channel", channel().id()}, {"handler", node->name()});
    try {
        node->receiver_->handlerRemoved(*node);
    } catch (...) {
        fireExceptionCaught(std::current_exception());
    }
}

void ChannelPipeline::releaseLater(const Node& node) {
    // One of the handler's own callbacks may be on the stack. In a later task, none can be.
    node->hopToLoop([](ChannelHandlerContext& ctx) { ctx.releaseHandler(); });
}

void ChannelPipeline::destroy() {
    // channelUnregistered may still be on its way through a handler on another thread. The
    // handlers behind that one must not be removed before they have seen it.
    for (Node node = head_->next_; node != tail_; node = node->next_) {
        if (node->standIn() != nullptr && node->standIn()->isBusy()) {
            node->standIn()->whenFinished(*node, [this] { destroy(); });
            return;
        }
    }
    stage_ = Stage::Destroyed;
    const std::vector<Node> all = nodes();
    for (const Node& node : std::views::reverse(all)) {
        removeNode(node);
    }
    channel().clearAttributesLater();
}

}  // namespace eddy
