#include <utility>

#include <eddy/detail/outlet.hpp>

namespace eddy::detail {

// lab: begin outlet
Outlet::Outlet(ChannelHandlerContext& ctx) : ctx_{ctx.handle()} {}

bool Outlet::isReady() const {
    const Channel& channel = ctx_->channel();
    return channel.isWritable() || !channel.isOpen() || ended_;
}

void Outlet::wait(Fiber& writer) {
    writers_.push_back(&writer);
}

void Outlet::stopWaiting(Fiber& writer) {
    std::erase(writers_, &writer);
}

void Outlet::wakeWriters() {
    // One at a time, and a fresh look after each: it may fill the channel, or destroy the next.
    while (!writers_.empty() && isReady()) {
        Fiber* oldest = writers_.front();
        writers_.erase(writers_.begin());
        oldest->wake();
    }
}

void Outlet::write(Message&& message) {
    if (!ctx_->channel().isOpen()) {
        throw ClosedChannelException{};
    }
    if (ended_) {
        throw ClosedChannelException{"the conversation's output has ended"};
    }
    inWrite_ = true;
    ctx_->write(std::move(message));
    inWrite_ = false;
    if (inRead_) {
        hasReplies_ = true;
    } else {
        flushLater();
    }
    if (refusal_) {
        std::rethrow_exception(std::exchange(refusal_, nullptr));
    }
}

bool Outlet::claim(const std::exception_ptr& cause) {
    if (inWrite_) {
        refusal_ = cause;
    }
    return inWrite_;
}

void Outlet::beginRead() noexcept {
    inRead_ = true;
}

void Outlet::endRead() noexcept {
    inRead_ = false;
}

void Outlet::readComplete() {
    if (std::exchange(hasReplies_, false)) {
        ctx_->flush();
    }
}

void Outlet::flushLater() {
    if (!flushQueued_) {
        flushQueued_ = std::make_shared<bool>(false);
    }
    if (!std::exchange(*flushQueued_, true)) {
        invokeLater(ctx_->channel().eventLoop(), [ctx = ctx_, queued = flushQueued_] {
            *queued = false;  // first, since the flush may wake a writer
            ctx->flush();
        });
    }
}

void Outlet::end() {
    ended_ = true;
    ctx_->flush();
    wakeWriters();
}
// lab: end outlet

}  // namespace eddy::detail
