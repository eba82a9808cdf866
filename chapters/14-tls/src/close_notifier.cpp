#include <eddy/detail/close_notifier.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy::detail {

// lab: begin farewell
CloseNotifier::CloseNotifier(ChannelHandlerContext& ctx, SslEngine& engine)
    : ctx_{&ctx}, engine_{&engine} {}

bool CloseNotifier::isClosing() const noexcept {
    return closing_;
}

void CloseNotifier::say(Ending ending, Task end) {
    Transport& transport = ctx_->channel().unsafe();
    closing_ |= ending != Ending::ShutdownOutput;
    const bool mayNotify = transport.isActive() && !transport.writer().isOutputShutdown() &&
                           !engine_->isOutboundDone();
    if (mayNotify && !transport.wouldCutReply()) {
        isAllThatWaits_ = true;
        notify();
    } else if (mayNotify && ending == Ending::CloseAfterFlush) {
        notify();
    }
    if (!isAllThatWaits_ || ending == Ending::CloseAfterFlush || !transport.writer().hasUnsent()) {
        end();
        return;
    }
    if (ending == Ending::Close) {
        giveUpLater();
    }
    transport.writer().whenSent(std::move(end));
}

void CloseNotifier::notify() {
    EDDY_TRACE("close_notify", {"channel", ctx_->channel().id()});
    engine_->closeOutbound();
    // Nobody looks at this promise. If the peer has gone, that is no news to a side that is ending.
    ctx_->writeAndFlush(engine_->takeOutput(), ctx_->newPromise());
}

// A reset would destroy what the kernel has taken and not yet sent. So we only take our word back.
void CloseNotifier::giveUpLater() {
    ctx_->schedule(
        [&transport = ctx_->channel().unsafe()] {
            transport.markCut();
            transport.writer().failAll(nullptr);
        },
        kPatience);
}
// lab: end farewell

}  // namespace eddy::detail
