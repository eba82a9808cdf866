#include <eddy/channel.hpp>
#include <eddy/detail/sender_watch.hpp>

namespace eddy::detail {

void SenderWatch::start(ChannelHandlerContext& ctx, Task giveUp) {
    if (timer_ || patience_.length() == Duration::zero()) {
        return;
    }
    bytes_ = 0;
    auto look = [this, &ctx, giveUp = std::move(giveUp)]() mutable {
        timer_.reset();
        // Time for which we did not read is ours, and so are bytes that still wait for us.
        const Transport& transport = ctx.channel().unsafe();
        if (!transport.isReading() || bytes_ + transport.unreadBytes() >= minBytes_) {
            start(ctx, std::move(giveUp));
        } else {
            giveUp();
        }
    };
    timer_ = ctx.schedule(std::move(look), patience_);
}

void SenderWatch::stop() {
    if (timer_) {
        std::exchange(timer_, std::nullopt)->cancel();
    }
}

}  // namespace eddy::detail
