// The pipeline as a list. What handlers are told as they come and go is in handler_lifecycle.cpp.

#include <algorithm>
#include <cassert>
#include <charconv>

#include <eddy/channel.hpp>

namespace eddy {

using detail::NewHandler;

ChannelPipeline::~ChannelPipeline() {
    // Neighbours own each other, so the links have to be cut.
    for (Node node{&head_}; node.get() != nullptr; node = std::exchange(node->next_, {})) {
        node->prev_ = {};
    }
}

/// Makes a change on the channel's loop, the one thread that touches the links.
template <typename Edit>
ChannelPipeline& ChannelPipeline::edit(Edit&& change) {
    if (!channel().inEventLoop()) {
        channel().changeLater([this, change = std::forward<Edit>(change)]() mutable {
            edit(std::forward<Edit>(change));
        });
    } else if (stage_ != Stage::Destroyed) {
        change();
    }
    return *this;
}

/// Adds a handler behind the context that `findPlace` returns when the time comes.
template <typename FindPlace>
ChannelPipeline& ChannelPipeline::add(std::string&& name, NewHandler&& handler,
                                      FindPlace findPlace) {
    return edit([this, name = std::move(name), handler = std::move(handler),
                 place = std::move(findPlace)]() mutable {
        ChannelHandlerContext& prev = *place();
        admit(std::move(name), handler);
        insertAfter(prev, newNode(std::move(handler)));
    });
}

ChannelPipeline& ChannelPipeline::addFirst(std::string name, NewHandler handler) {
    return add(std::move(name), std::move(handler), [this] { return &head_; });
}

ChannelPipeline& ChannelPipeline::addLast(std::string name, NewHandler handler) {
    return add(std::move(name), std::move(handler), [this] { return tail_.prev_.get(); });
}

ChannelPipeline& ChannelPipeline::addBefore(std::string base, std::string name,
                                            NewHandler handler) {
    return add(std::move(name), std::move(handler),
               [this, base = std::move(base)] { return require(base).prev_.get(); });
}

ChannelPipeline& ChannelPipeline::addAfter(std::string base, std::string name, NewHandler handler) {
    return add(std::move(name), std::move(handler),
               [this, base = std::move(base)] { return &require(base); });
}

ChannelPipeline& ChannelPipeline::addLast(const detail::HandlerHost& group, std::string name,
                                          NewHandler handler) {
    return edit([this, makeContext = group.contextFactory(), name = std::move(name),
                 handler = std::move(handler)]() mutable {
        admit(std::move(name), handler);
        insertAfter(*tail_.prev_, makeContext(channel(), std::move(handler)));
    });
}

ChannelPipeline& ChannelPipeline::remove(std::string name) {
    return edit([this, name = std::move(name)] { removeNode(Node{&require(name)}); });
}

ChannelPipeline& ChannelPipeline::remove(const ChannelHandler& handler) {
    return edit([this, wanted = &handler] {
        for (auto* node = head_.next_.get(); node != &tail_; node = node->next_.get()) {
            if (node->handler_.get() == wanted && !node->isRemoved()) {
                removeNode(Node{node});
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
        ChannelHandlerContext& old = require(oldName);
        admit(std::move(newName), handler, &old);
        replaceNode(Node{&old}, newNode(std::move(handler)));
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
    for (auto* node = head_.next_.get(); node != &tail_; node = node->next_.get()) {
        if (!node->isRemoved()) {
            all.emplace_back(node);
        }
    }
    return all;
}

ChannelHandlerContext* ChannelPipeline::find(std::string_view name) const {
    for (auto* node = head_.next_.get(); node != &tail_; node = node->next_.get()) {
        if (node->name() == name && !node->isRemoved()) {
            return node;
        }
    }
    return nullptr;
}

ChannelHandlerContext& ChannelPipeline::require(std::string_view name) const {
    ChannelHandlerContext* node = find(name);
    if (node == nullptr) {
        throw std::invalid_argument{"the pipeline has no handler named " + std::string{name}};
    }
    return *node;
}

/// It comes called `Type#0`. If that is taken, one walk of the list finds the first free number.
void ChannelPipeline::nameAfterType(NewHandler& handler) const {
    const std::string_view first = handler.name->text;
    if (find(first) == nullptr) {
        return;
    }
    const std::string stem = detail::typeName(handler.type()) + "#";
    std::vector<std::size_t> numbers;
    for (const auto* node = head_.next_.get(); node != &tail_; node = node->next_.get()) {
        if (const std::string& name = node->name(); !node->isRemoved() && name.starts_with(stem)) {
            std::from_chars(&name[stem.size()], name.data() + name.size(), numbers.emplace_back());
        }
    }
    std::vector<bool> taken(numbers.size() + 2);
    for (const std::size_t number : numbers) {
        taken[number < taken.size() ? number : 0] = true;
    }
    const auto free = std::find(taken.begin() + 1, taken.end(), false) - taken.begin();
    handler.name = detail::makeName(stem + std::to_string(free));
}

/// Gives `handler` a name that is free, and checks that it may be added. It throws if not.
void ChannelPipeline::admit(std::string&& name, NewHandler& handler,
                            const ChannelHandlerContext* replaced) const {
    if (name.empty()) {
        nameAfterType(handler);
    } else if (const auto* namesake = find(name); namesake == nullptr || namesake == replaced) {
        handler.name = detail::makeName(std::move(name));
    } else {
        throw std::invalid_argument{"the pipeline already has a handler named " + name};
    }
    if (!handler.handler->isSharable() && handler.handler->added_.exchange(true)) {
        throw std::invalid_argument{"this " + detail::typeName(handler.type()) +
                                    " is not sharable and has been "
                                    "added before; make a new one for each channel"};
    }
}

ChannelPipeline::Node ChannelPipeline::newNode(NewHandler&& handler) const {
    return Node{new ChannelHandlerContext{channel(), *handler.handler, std::move(handler)}};
}

}  // namespace eddy
