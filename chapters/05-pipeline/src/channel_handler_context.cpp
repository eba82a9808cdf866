#include <map>

#include <eddy/channel.hpp>
#include <eddy/detail/handler_errors.hpp>

namespace eddy {
namespace {

/// Few handlers have any, so the channel keeps them, and a context stays small.
using LocalsByContext = std::map<const ChannelHandlerContext*, detail::HandlerLocals>;

}  // namespace

ChannelHandlerContext::ChannelHandlerContext(Channel& channel, ChannelHandler& receiver,
                                             detail::NewHandler&& handler)
    : ChannelInboundInvoker{this},
      ChannelOutboundInvoker{this},
      overridden_{handler.mask & detail::kAllEvents},
      channel_{&channel},
      receiver_{&receiver},
      handler_{std::move(handler.handler)},
      name_{std::move(handler.name)} {}

ChannelPipeline& ChannelHandlerContext::pipeline() const noexcept {
    return channel_->pipeline();
}

ByteBufAllocator& ChannelHandlerContext::alloc() const noexcept {
    return channel_->alloc();
}

EventExecutor& ChannelHandlerContext::executor() const {
    return channel_->eventLoop();
}

ContextHandle ChannelHandlerContext::handle() {
    return {channel_->shared_from_this(), detail::ContextPtr{this}};
}

// lab: begin links
void ChannelHandlerContext::linkAfter(ChannelHandlerContext& prev) {
    next_ = std::exchange(prev.next_, detail::ContextPtr{this});
    prev_ = std::exchange(next_->prev_, detail::ContextPtr{this});
}

void ChannelHandlerContext::unlink(ChannelHandlerContext* heir) {
    prev_->next_ = next_;
    next_->prev_ = prev_;
    mask_ = 0;  // another removed context may still lead here
    if (heir != nullptr) {
        prev_ = next_ = detail::ContextPtr{heir};
    }
}
// lab: end links

void ChannelHandlerContext::skipUnlinked() {
    while (next_->isRemoved() && next_->mask_ == 0) {
        next_ = next_->next_;
    }
    while (prev_->isRemoved() && prev_->mask_ == 0) {
        prev_ = prev_->prev_;
    }
}

detail::HandlerLocals* detail::localsOf(ChannelHandlerContext& ctx) {
    return ctx.locals();
}

detail::HandlerLocals* ChannelHandlerContext::locals() {
    if (isRemoved()) {
        return nullptr;
    }
    detail::HandlerLocals& mine = detail::partsOf(*channel_).part<LocalsByContext>()[this];
    mine.handler = receiver_;
    return &mine;
}

void ChannelHandlerContext::dropLocals() {
    if (auto* all = detail::partsOf(*channel_).find<LocalsByContext>()) {
        const auto mine = all->extract(this);  // out first: a timer's listener may change the map
    }
}

void ChannelHandlerContext::handleCurrentException(detail::Event event) noexcept {
    // A handler that has had handlerRemoved gets no more callbacks, not even this one.
    detail::routeCurrentException(*this, isRemoved() ? nullptr : receiver_, event);
}

}  // namespace eddy
