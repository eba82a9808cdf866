#include "fan_out.hpp"

namespace eddy::ch10 {

// lab: begin code
FanOut::FanOut(Work work, Chooser nextExecutor, std::size_t window)
    : work_{std::make_shared<Work>(std::move(work))},
      nextExecutor_{std::move(nextExecutor)},
      window_{window} {}

void FanOut::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    waiting_.push_back(std::make_shared<Slot>(Slot{.message = std::move(message)}));
    advance(ctx);
}

void FanOut::userEventTriggered(ChannelHandlerContext& ctx, Message&& event) {
    waiting_.push_back(
        std::make_shared<Slot>(Slot{.message = std::move(event), .isEvent = true, .isDone = true}));
    advance(ctx);
}

void FanOut::advance(ChannelHandlerContext& ctx) {
    if (std::exchange(advancing_, true)) {
        return;  // a later handler has fed us, and the loop below will get to that
    }
    do {
        while (!waiting_.empty() && ctx.channel().isOpen() &&
               (waiting_.front()->isEvent || inWindow_ < window_)) {
            started_.push_back(std::move(waiting_.front()));
            waiting_.pop_front();
            if (!started_.back()->isEvent) {
                start(ctx, started_.back());
            }
        }
    } while (passOnWhatIsDone(ctx));
    advancing_ = false;
    pause_ = inWindow_ < window_ ? ReadPause{} : ctx.channel().pauseReading();
    owed_ = inWindow_ > 0 && ctx.channel().isOpen() ? OwedReply{ctx} : OwedReply{};
}

/// Returns whether there was any.
bool FanOut::passOnWhatIsDone(ChannelHandlerContext& ctx) {
    const auto isReady = [&] {
        return !started_.empty() && started_.front()->isDone && ctx.channel().isOpen();
    };
    const bool any = isReady();
    while (isReady()) {
        const std::shared_ptr<Slot> slot = std::move(started_.front());
        started_.pop_front();
        if (slot->isEvent) {
            ctx.fireUserEventTriggered(std::move(slot->message));
            continue;
        }
        if (--inWindow_ == 0 && waiting_.empty()) {
            owed_.release();  // first, or a handler that closes now would seem to cut a reply
        }
        if (slot->error) {
            ctx.fireExceptionCaught(slot->error);
        } else {
            ctx.fireChannelRead(std::move(slot->message));
        }
        if (!isReady() || started_.front()->isEvent) {
            ctx.fireChannelReadComplete();
        }
    }
    return any;
}

void FanOut::start(ChannelHandlerContext& ctx, const std::shared_ptr<Slot>& slot) {
    ++inWindow_;
    try {
        nextExecutor_().execute([this, handle = ctx.handle(), work = work_, slot] {
            if (!handle->channel().isOpen()) {
                return;
            }
            try {
                slot->message = (*work)(std::move(slot->message));
            } catch (...) {
                slot->error = std::current_exception();
            }
            detail::invokeLater(handle->executor(), [this, handle, slot] {
                slot->isDone = true;
                if (handle->channel().isOpen()) {  // else this handler may have gone
                    advance(*handle);
                }
            });
        });
    } catch (...) {
        slot->error = std::current_exception();
        slot->isDone = true;
    }
}
// lab: end code

}  // namespace eddy::ch10
