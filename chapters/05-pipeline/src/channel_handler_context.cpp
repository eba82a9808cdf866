#include <eddy/channel.hpp>
#include <eddy/detail/handler_errors.hpp>

namespace eddy {

ChannelHandlerContext::ChannelHandlerContext(Key /*key*/, Channel& channel, std::string name,
                                             detail::NewHandler handler)
    : ChannelInboundInvoker{this},
      ChannelOutboundInvoker{this},
      overridden_{handler.mask},
      channel_{&channel},
      receiver_{handler.handler.get()},
      handler_{std::move(handler.handler)},
      name_{handler.firstName} {
    if (!name.empty()) {
        extras_ = std::make_unique<Extras>(Extras{.name = std::move(name)});
        name_ = &extras_->name;
    }
}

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
    return extras_ && extras_->executor ? *extras_->executor : loop();
}

ContextHandle ChannelHandlerContext::handle() {
    return {channel_->shared_from_this(), shared_from_this()};
}

void ChannelHandlerContext::handleCurrentException(detail::Event event) noexcept {
    // A handler that has had handlerRemoved gets no more callbacks, not even this one.
    detail::routeCurrentException(*this, isRemoved() ? nullptr : receiver_, event);
}

void ChannelHandlerContext::useStandIn(std::shared_ptr<detail::StandIn> standIn) {
    if (!extras_) {
        extras_ = std::make_unique<Extras>();
    }
    receiver_ = standIn.get();
    extras_->executor = standIn->executor();
    extras_->standIn = std::move(standIn);
    // An event that skipped the stand-in would overtake the others that are going its way.
    for (const detail::EventMask direction : {detail::kInboundEvents, detail::kOutboundEvents}) {
        if ((overridden_ & direction) != 0) {
            overridden_ |= direction;
        }
    }
}

void ChannelHandlerContext::releaseHandler() noexcept {
    // Handles may keep the context for long. The handler goes now, and on the loop.
    receiver_ = nullptr;
    if (extras_) {
        extras_->standIn = nullptr;
    }
    handler_ = nullptr;
}

}  // namespace eddy
