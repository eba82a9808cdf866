#include <eddy/channel.hpp>
#include <eddy/detail/handler_errors.hpp>

namespace eddy {

ChannelHandlerContext::ChannelHandlerContext(Channel& channel, std::string name,
                                             detail::NewHandler handler)
    : ChannelInboundInvoker{this},
      ChannelOutboundInvoker{this},
      overridden_{handler.mask},
      channel_{&channel},
      receiver_{handler.handler.get()},
      handler_{std::move(handler.handler)},
      name_{std::move(name)} {}

ChannelPipeline& ChannelHandlerContext::pipeline() const noexcept {
    return channel_->pipeline();
}

ByteBufAllocator& ChannelHandlerContext::alloc() const noexcept {
    return channel_->alloc();
}

EventExecutor& ChannelHandlerContext::loop() const {
    return channel_->eventLoop();
}

EventExecutor& ChannelHandlerContext::executor() const {
    return ownExecutor_ ? *ownExecutor_ : loop();
}

ContextHandle ChannelHandlerContext::handle() {
    return {channel_->shared_from_this(), shared_from_this()};
}

void ChannelHandlerContext::handleCurrentException(detail::Event event) noexcept {
    // A handler that has had handlerRemoved gets no more callbacks, not even this one.
    detail::routeCurrentException(*this, isRemoved() ? nullptr : receiver_, event);
}

void ChannelHandlerContext::useStandIn(std::shared_ptr<detail::StandIn> standIn) {
    standIn_ = std::move(standIn);
    receiver_ = standIn_.get();
    ownExecutor_ = standIn_->executor();
    // An event that skipped the stand-in would overtake the others that are going its way.
    for (const detail::EventMask direction : {detail::kInboundEvents, detail::kOutboundEvents}) {
        overridden_ |= (overridden_ & direction) != 0 ? direction : 0;
    }
}

void ChannelHandlerContext::releaseHandler() noexcept {
    // Handles may keep the context for long. The handler goes now, and on the loop.
    receiver_ = nullptr;
    standIn_ = nullptr;
    handler_ = nullptr;
}

}  // namespace eddy
