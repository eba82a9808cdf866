#include <eddy/detail/inbox.hpp>
#include <eddy/stream_options.hpp>

namespace eddy::detail {

// lab: begin inbox
// A handler that joins a running channel may find a request waiting in the transport.
Inbox::Inbox(ChannelHandlerContext& ctx)
    : ctx_{&ctx}, asked_{!ctx.channel().isAutoRead() && ctx.channel().unsafe().isReading()} {}

bool Inbox::isWanted() const {
    const Channel& channel = ctx_->channel();
    return channel.isOpen() && !channel.unsafe().isPaused() && (channel.isAutoRead() || asked_);
}

void Inbox::add(ByteBuf plain) {
    if (kept_.isReadable()) {
        kept_.writeBytes(plain);
    } else if (plain.isReadable() && end_ == End::NotYet) {
        kept_ = std::move(plain);
    }
    passBytes();
}

void Inbox::passBytes() {
    if (kept_.isReadable() && isWanted()) {
        asked_ = false;  // it has been met. This comes first: the handler may ask again.
        ctx_->fireChannelRead(std::exchange(kept_, {}));
    }
}

void Inbox::end() {
    if (end_ == End::NotYet) {
        end_ = End::Kept;
    }
}

void Inbox::passEnd() {
    end_ = End::Passed;
    asked_ = false;
    if (ctx_->channel().option(option::kAllowHalfClosure)) {
        ctx_->fireUserEventTriggered(ChannelInputShutdownEvent{});
        ctx_->fireUserEventTriggered(ChannelInputShutdownReadComplete{});
    } else {
        ctx_->close();
    }
}

void Inbox::drop() {
    kept_ = {};
    end_ = End::Passed;
    asked_ = false;
    nextLook_.reset();
}

void Inbox::read() {
    asked_ = !ctx_->channel().isAutoRead() && end_ != End::Passed;
    if (hasNews()) {
        lookAgainLater();
    }
    if (!asked_ || !hasNews()) {  // else we meet the request, and the socket must not as well
        ctx_->read();
    }
}

void Inbox::channelReadComplete() {
    passBytes();
    ctx_->fireChannelReadComplete();  // before the end, so that the last replies are flushed
    if (end_ == End::Kept && !kept_.isReadable() && isWanted()) {
        passEnd();
    } else if (hasNews() && (asked_ || ctx_->channel().isAutoRead())) {
        lookAgainLater();
    } else if (asked_) {
        ctx_->read();  // the socket has met the request, with bytes that gave no text
    }
}

void Inbox::lookAgainLater() {
    if (nextLook_ || !ctx_->channel().isOpen()) {
        return;
    }
    nextLook_ = std::make_shared<bool>();
    const auto look = [this, due = std::weak_ptr{nextLook_}] {
        if (!due.expired()) {
            nextLook_.reset();
            channelReadComplete();
        }
    };
    Transport& transport = ctx_->channel().unsafe();
    if (transport.isPaused()) {
        transport.whenResumed(look);
    } else {
        transport.invokeLater(look);
    }
}
// lab: end inbox

}  // namespace eddy::detail
