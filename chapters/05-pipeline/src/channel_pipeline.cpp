// The pipeline as a list. What handlers are told as they come and go is in handler_lifecycle.cpp.

#include <cassert>

#include <eddy/channel.hpp>

namespace eddy {

using detail::NewHandler;

ChannelPipeline::ChannelPipeline(Node head, Node tail)
    : ChannelInboundInvoker{head.get()},
      ChannelOutboundInvoker{tail.get()},
      head_{std::move(head)},
      tail_{std::move(tail)} {
    head_->next_ = tail_;
    tail_->prev_ = head_;
    head_->mask_ = detail::kOutboundEvents;
    tail_->mask_ = detail::kInboundEvents;
}

ChannelPipeline::~ChannelPipeline() {
    // Neighbours own each other, so the links have to be cut.
    for (Node node = head_; node; node = std::exchange(node->next_, nullptr)) {
        node->prev_ = nullptr;
    }
}

/// Makes a change on the channel's loop, the one thread that touches the links.
template <typename Edit>
ChannelPipeline& ChannelPipeline::edit(Edit change) {
    if (!channel().inEventLoop()) {
        head_->hopToLoop([this, change = std::move(change)](ChannelHandlerContext&) mutable {
            try {
                edit(std::move(change));
            } catch (...) {
                fireExceptionCaught(std::current_exception());
            }
        });
    } else if (stage_ != Stage::Destroyed) {
        change();
    }
    return *this;
}

ChannelPipeline& ChannelPipeline::addFirst(std::string name, NewHandler handler) {
    return edit([this, name = std::move(name), handler = std::move(handler)]() mutable {
        insertAfter(head_, newNode(std::move(name), std::move(handler)));
    });
}

ChannelPipeline& ChannelPipeline::addLast(std::string name, NewHandler handler) {
    return edit([this, name = std::move(name), handler = std::move(handler)]() mutable {
        insertAfter(tail_->prev_, newNode(std::move(name), std::move(handler)));
    });
}

ChannelPipeline& ChannelPipeline::addBefore(std::string base, std::string name,
                                            NewHandler handler) {
    return edit([this, base = std::move(base), name = std::move(name),
                 handler = std::move(handler)]() mutable {
        const Node next = require(base);
        insertAfter(next->prev_, newNode(std::move(name), std::move(handler)));
    });
}

ChannelPipeline& ChannelPipeline::addAfter(std::string base, std::string name, NewHandler handler) {
    return edit([this, base = std::move(base), name = std::move(name),
                 handler = std::move(handler)]() mutable {
        const Node prev = require(base);
        insertAfter(prev, newNode(std::move(name), std::move(handler)));
    });
}

ChannelPipeline& ChannelPipeline::addLast(const detail::HandlerHost& group, NewHandler handler) {
    return addLast(group, {}, std::move(handler));
}

ChannelPipeline& ChannelPipeline::addLast(const detail::HandlerHost& group, std::string name,
                                          NewHandler handler) {
    return edit([this, makeStandIn = group.standInFactory(), name = std::move(name),
                 handler = std::move(handler)]() mutable {
        const Node node = newNode(std::move(name), std::move(handler));
        node->useStandIn(makeStandIn(channel(), node->handler_));
        insertAfter(tail_->prev_, node);
    });
}

ChannelPipeline& ChannelPipeline::remove(std::string name) {
    return edit([this, name = std::move(name)] { removeNode(require(name)); });
}

ChannelPipeline& ChannelPipeline::remove(const ChannelHandler& handler) {
    return edit([this, wanted = &handler] {
        for (const Node& node : nodes()) {
            if (node->handler_.get() == wanted) {
                removeNode(node);
                return;
            }
        }
        throw std::invalid_argument{"the handler to remove is not in this pipeline"};
    });
}

ChannelPipeline& ChannelPipeline::replace(std::string oldName, std::string newName,
                                          NewHandler handler) {
    return edit([this, oldName = std::move(oldName), newName = std::move(newName),
                 handler = std::move(handler)]() mutable {
        const Node old = require(oldName);
        const Node fresh = newNode(std::move(newName), std::move(handler), old);
        replaceNode(old, fresh);
    });
}

std::vector<std::string> ChannelPipeline::names() const {
    std::vector<std::string> all;
    for (const Node& node : nodes()) {
        all.push_back(node->name());
    }
    return all;
}

std::vector<ChannelPipeline::Node> ChannelPipeline::nodes() const {
    assert(channel().inEventLoop());
    constexpr std::size_t kUsualLength = 8;
    std::vector<Node> all;
    all.reserve(kUsualLength);
    for (const Node* node = &head_->next_; *node != tail_; node = &(*node)->next_) {
        if (!(*node)->isRemoved()) {
            all.push_back(*node);
        }
    }
    return all;
}

ChannelPipeline::Node ChannelPipeline::find(std::string_view name) const {
    for (const Node* node = &head_->next_; *node != tail_; node = &(*node)->next_) {
        if ((*node)->name() == name && !(*node)->isRemoved()) {
            return *node;
        }
    }
    return nullptr;
}

ChannelPipeline::Node ChannelPipeline::require(std::string_view name) const {
    Node node = find(name);
    if (!node) {
        throw std::invalid_argument{"the pipeline has no handler named " + std::string{name}};
    }
    return node;
}

ChannelPipeline::Node ChannelPipeline::newNode(std::string name, NewHandler handler,
                                               const Node& replaced) const {
    if (name.empty()) {
        for (int number = 1; find(name.empty() ? *handler.firstName : name); ++number) {
            name = detail::typeName(handler.type()) + "#" + std::to_string(number);
        }
    } else if (const Node namesake = find(name); namesake && namesake != replaced) {
        throw std::invalid_argument{"the pipeline already has a handler named " + name};
    }
    if (!handler.handler->isSharable() && handler.handler->added_.exchange(true)) {
        throw std::invalid_argument{"this " + detail::typeName(handler.type()) +
                                    " is not sharable and has been "
                                    "added before; make a new one for each channel"};
    }
    return std::make_shared<ChannelHandlerContext>(ChannelHandlerContext::Key{}, channel(),
                                                   std::move(name), std::move(handler));
}

void ChannelPipeline::linkAfter(const Node& prev, const Node& node) {
    node->prev_ = prev;
    node->next_ = node->prev_->next_;
    node->prev_->next_ = node;
    node->next_->prev_ = node;
}

void ChannelPipeline::unlink(const Node& node) {
    // The node keeps its own links, so that its handler can still pass an event on.
    node->prev_->next_ = node->next_;
    node->next_->prev_ = node->prev_;
    node->mask_ = 0;
}

}  // namespace eddy
