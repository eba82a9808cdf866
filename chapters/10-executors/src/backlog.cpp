#include <eddy/detail/backlog.hpp>

namespace eddy::detail {

void Backlog::onQueued(Channel& channel, std::size_t bytes) {
    // lab: begin onQueued
    ++events_;
    bytes_ += bytes;
    if (!pause_ && (events_ > limit_.events || bytes_ > limit_.bytes)) {
        pause_ = channel.pauseReading();
    }
    // lab: end onQueued
}

void Backlog::onFinished(std::size_t bytes) {
    // lab: begin onFinished
    --events_;
    bytes_ -= bytes;
    if (events_ == 0) {
        runWaiters();
    }
    if (waiters_.empty() && events_ <= limit_.events / 2 && bytes_ <= limit_.bytes / 2) {
        pause_.release();
    }
    // lab: end onFinished
}

void Backlog::whenEmpty(ChannelHandlerContext& ctx, Task then) {
    if (isEmpty()) {
        then();
        return;
    }
    waiters_.push_back(std::move(then));
    pause_ = ctx.channel().pauseReading();
    auto* loop = dynamic_cast<SingleThreadEventExecutor*>(&ctx.channel().eventLoop());
    if (loop != nullptr && !hook_) {
        hook_.emplace(*loop, [this, keepAlive = ctx.handle()] {
            abandoned_ = true;
            runWaiters();
        });
    }
}

void Backlog::runWaiters() {
    hook_.reset();
    for (Task& waiter : std::exchange(waiters_, {})) {
        waiter();
    }
}

}  // namespace eddy::detail
