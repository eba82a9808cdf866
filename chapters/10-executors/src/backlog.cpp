#include <eddy/detail/backlog.hpp>

namespace eddy::detail {

// lab: begin counting
void Backlog::onQueued(Channel& channel, std::size_t bytes) {
    ++events_;
    bytes_ += bytes;
    if (!pause_ && (events_ > limit_.events || bytes_ > limit_.bytes)) {
        pause_ = channel.pauseReading();
    }
}

void Backlog::onFinished(std::size_t bytes) {
    --events_;
    bytes_ -= bytes;
    if (events_ == 0) {
        std::exchange(emptied_, {}).trySuccess();
    }
    if (emptied_.isVoid() && events_ <= limit_.events / 2 && bytes_ <= limit_.bytes / 2) {
        pause_.release();
    }
}

void Backlog::whenEmpty(ChannelHandlerContext& ctx, Task then) {
    if (isEmpty()) {
        then();
        return;
    }
    if (emptied_.isVoid()) {
        EventLoop& loop = ctx.channel().eventLoop();
        pause_ = ctx.channel().pauseReading();
        emptied_ = Promise<void>{loop};
        emptied_.setCancellable(true);
        finishBeforeShutdown(loop, emptied_.future());
    }
    emptied_.future().addListener(
        [this, keepAlive = ctx.handle(), then = std::move(then)](const Future<void>& end) mutable {
            abandoned_ |= end.isCancelled();
            then();
        });
}
// lab: end counting

}  // namespace eddy::detail
