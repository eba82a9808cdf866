// What a handler is told as it joins and leaves a pipeline, and when it is destroyed.

#include <ranges>

#include <eddy/channel.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy {

using detail::HandlerState;

namespace {

/// Removed contexts that something still refers to.
struct KeptContexts {
    std::vector<detail::ContextPtr> nodes;
};

}  // namespace

// lab: begin comings
void ChannelPipeline::insertAfter(ChannelHandlerContext& prev, const Node& node) {
    node->linkAfter(prev);
    if (stage_ == Stage::Live) {
        callHandlerAdded(node);
    }
}

void ChannelPipeline::addPendingHandlers() {
    stage_ = Stage::Live;
    // Each handlerAdded may change the list, but even a removed node still leads to the tail.
    for (Node node = head_.next_; node.get() != &tail_; node = node->next_) {
        if (node->state_ == HandlerState::Pending) {
            callHandlerAdded(node);
        }
    }
}

void ChannelPipeline::callHandlerAdded(const Node& node) {
    EDDY_TRACE_SPAN("handlerAdded", {"channel", channel().id()}, {"handler", node->name()},
                    {"after", node->prev_->name()});
    node->state_ = HandlerState::Added;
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
    const bool wasAdded = node->state_ == HandlerState::Added;
    node->state_ = HandlerState::Removed;
    node->unlink(nullptr);
    if (wasAdded) {
        callHandlerRemoved(node);
        releaseLater(node);
    }
}

void ChannelPipeline::replaceNode(const Node& old, const Node& fresh) {
    const bool wasAdded = old->state_ == HandlerState::Added;
    old->state_ = HandlerState::Removed;
    fresh->linkAfter(*old);
    old->unlink(fresh.get());
    // The new handler first: the old one's handlerRemoved may pass on what it was still holding.
    if (stage_ == Stage::Live) {
        callHandlerAdded(fresh);
    }
    if (wasAdded) {
        callHandlerRemoved(old);
        releaseLater(old);
    }
}

void ChannelPipeline::callHandlerRemoved(const Node& node) {
    EDDY_TRACE_SPAN("handlerRemoved", {"channel", channel().id()}, {"handler", node->name()});
    node->dropLocals();
    try {
        node->receiver_->handlerRemoved(*node);
    } catch (...) {
        fireExceptionCaught(std::current_exception());
    }
}

void ChannelPipeline::releaseLater(const Node& node) {
    // One of the handler's own callbacks may be on the stack. In a later task, none can be.
    if (stage_ != Stage::Destroyed) {  // else `destroy` has one task for them all
        channel().unsafe().invokeLater([this, node] { release(node); });
    }
}
// lab: end comings

void ChannelPipeline::release(const Node& node) {
    node->handler_ = nullptr;
    // A context that a handle keeps owns its old neighbours, and they theirs. So that it does not
    // keep every handler that was ever removed after it, its links move on to those that remain.
    if (node->owners_ > 1) {
        detail::partsOf(channel()).part<KeptContexts>().nodes.push_back(node);
    }
    if (auto* kept = detail::partsOf(channel()).find<KeptContexts>()) {
        for (const Node& old : kept->nodes) {
            old->skipUnlinked();
        }
        std::erase_if(kept->nodes, [](const Node& old) { return old->owners_ == 1; });
    }
}

ChannelHandlerContext* ChannelPipeline::firstBusy() const noexcept {
    for (auto* node = head_.next_.get(); node != &tail_; node = node->next_.get()) {
        if (node->isBusy()) {
            return node;
        }
    }
    return nullptr;
}

bool detail::isBusy(const ChannelPipeline& pipeline) noexcept {
    return pipeline.firstBusy() != nullptr;
}

void detail::whenIdle(ChannelPipeline& pipeline, Task then) {
    if (ChannelHandlerContext* busy = pipeline.firstBusy()) {
        busy->whenIdle([&pipeline, then = std::move(then)]() mutable {
            whenIdle(pipeline, std::move(then));  // its events may have gone on to another
        });
    } else {
        then();
    }
}

void ChannelPipeline::destroy() {
    // No handler may be removed before channelUnregistered has had its chance to reach it.
    if (detail::isBusy(*this)) {
        detail::whenIdle(*this, [this] { destroy(); });
        return;
    }
    stage_ = Stage::Destroyed;
    std::vector<Node> all = nodes();
    for (const Node& node : std::views::reverse(all)) {
        removeNode(node);
    }
    // Handlers and attributes may hold shares of this channel, and then it would never be freed.
    auto& attributes = channel().attributes_;
    channel().unsafe().invokeLater([this, &attributes, all = std::move(all)] {
        for (const Node& node : std::views::reverse(all)) {
            node->handler_ = nullptr;
            node->prev_ = Node{&head_};  // or the last would own all the others, in a chain
        }
        attributes.clear();
    });
}

}  // namespace eddy
