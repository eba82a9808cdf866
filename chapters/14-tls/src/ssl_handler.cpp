#include <eddy/detail/handler_errors.hpp>
#include <eddy/detail/messages.hpp>
#include <eddy/detail/trace.hpp>
#include <eddy/file_region_handler.hpp>
#include <eddy/graceful_close.hpp>
#include <eddy/ssl_exceptions.hpp>
#include <eddy/ssl_handler.hpp>
#include <eddy/stream_options.hpp>

namespace eddy {

SslHandler::SslHandler(const SslContext& context, const std::optional<std::string>& host)
    : engine_{context, host}, timeout_{context.handshakeTimeout()} {}

// lab: begin handler
namespace {

constexpr std::size_t kMostUnreadAnswers = 16384;

detail::Farewell*& farewellOf(ChannelHandlerContext& ctx) {
    return detail::partsOf(ctx.channel()).part<detail::Farewell::Slot>().farewell;
}

}  // namespace

void SslHandler::handlerAdded(ChannelHandlerContext& ctx) {
    detail::requireOnLoop(ctx);
    handshake_.setExecutor(ctx.executor());
    inbox_.emplace(ctx);
    untilHandshake_ = OwedReply{ctx};
    // Behind us it reads the file. First in the pipeline, it would give it straight to the socket.
    ctx.pipeline().addAfter(ctx.name(), {}, std::make_shared<FileRegionHandler>());
    if (ctx.channel().isActive()) {
        startHandshake(ctx);
    }
}

void SslHandler::channelActive(ChannelHandlerContext& ctx) {
    startHandshake(ctx);
    ctx.fireChannelActive();
}

void SslHandler::startHandshake(ChannelHandlerContext& ctx) {
    if (state_ != State::Waiting) {
        return;
    }
    state_ = State::Handshaking;
    if (timeout_.length() > Duration::zero()) {
        deadline_ = ctx.schedule(
            [this, &ctx] { fail(ctx, std::make_exception_ptr(SslHandshakeTimeoutException{})); },
            timeout_);
    }
    ctx.channel().unsafe().insistOnReading(true);
    continueHandshake(ctx);  // a client speaks first
}

void SslHandler::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    auto& bytes = message.as<ByteBuf>();
    const std::size_t size = bytes.readableBytes();
    if (state_ != State::Over) {
        engine_.receive(std::move(bytes));
    }
    if (state_ == State::Handshaking) {
        continueHandshake(ctx);
    }
    if (state_ == State::Open) {  // no `else`: the first text may have come with the handshake
        decrypt(ctx, size);
    }
}

void SslHandler::continueHandshake(ChannelHandlerContext& ctx) {
    try {
        const bool finished = engine_.handshake();
        EDDY_TRACE("handshake", {"channel", ctx.channel().id()}, {"finished", finished ? 1 : 0});
        sendEnginesOwn(ctx);
        if (finished && state_ == State::Handshaking) {
            finishHandshake(ctx);
        }
    } catch (...) {
        fail(ctx, std::current_exception());
    }
}

/// Sends what no write has asked for: the handshake, an answer or an alert. Returns its size.
std::size_t SslHandler::sendEnginesOwn(ChannelHandlerContext& ctx) {
    ByteBuf output = engine_.takeOutput();
    const std::size_t size = output.readableBytes();
    if (size > 0) {
        ctx.writeAndFlush(std::move(output), ctx.newPromise());
    }
    return size;
}

void SslHandler::finishHandshake(ChannelHandlerContext& ctx) {
    const SslSession session = engine_.session();
    state_ = State::Open;
    farewellOf(ctx) = &notifier_.emplace(ctx, engine_);
    const bool hadWrites = !early_.empty();
    releaseEarlyWrites(ctx);
    stopWaitingForHandshake(ctx);  // before the flush, or a listener's close would cut a reply
    if (hadWrites) {
        ctx.flush();
    }
    if (handshake_.trySuccess(session)) {
        ctx.fireUserEventTriggered(SslHandshakeCompletionEvent{.session = session});
    }
}

void SslHandler::stopWaitingForHandshake(ChannelHandlerContext& ctx) {
    if (const auto timer = std::exchange(deadline_, std::nullopt)) {
        timer->cancel();
    }
    ctx.channel().unsafe().insistOnReading(false);
    untilHandshake_.release();
}

void SslHandler::write(ChannelHandlerContext& ctx, Message&& message,
                       const ChannelPromise& promise) {
    if (!ctx.channel().isOpen() || engine_.isOutboundDone()) {
        if (draining_) {
            ctx.channel().unsafe().markCut();  // the graceful close cannot see this late reply
        }
        throw ClosedChannelException{"the channel's output has ended"};
    }
    ByteBuf& plain = detail::bytesToWrite(message);
    if (state_ == State::Open && early_.empty()) {
        encrypt(ctx, plain, promise);
        return;
    }
    const std::size_t counted = plain.readableBytes() + detail::Writer::kEntryOverhead;
    early_.push_back({std::move(plain), promise, counted});
    ctx.channel().unsafe().writer().onWriteInTransit(counted);
}

void SslHandler::encrypt(ChannelHandlerContext& ctx, const ByteBuf& plain,
                         const ChannelPromise& promise) {
    try {
        engine_.wrap(plain.view(), ctx.alloc());
    } catch (...) {
        fail(ctx, std::current_exception());  // and so the head fails the write
    }
    ctx.write(engine_.takeOutput(), promise);
}

// Each step may call a handler that writes. That write must find the rest still here, and wait.
void SslHandler::releaseEarlyWrites(ChannelHandlerContext& ctx) {
    while (!early_.empty() && state_ == State::Open) {
        const EarlyWrite next = std::move(early_.front());
        early_.pop_front();
        encrypt(ctx, next.plain, next.promise);
        ctx.channel().unsafe().writer().onWriteArrived(next.counted);
    }
}

void SslHandler::decrypt(ChannelHandlerContext& ctx, std::size_t expected) {
    ByteBuf plain = ctx.alloc().buffer(expected);
    std::exception_ptr error;
    try {
        engine_.unwrap(plain);
        const std::size_t answer = sendEnginesOwn(ctx);
        unreadAnswers_ = ctx.channel().isWritable() ? 0 : unreadAnswers_ + answer;
        if (unreadAnswers_ > kMostUnreadAnswers) {
            throw SslException{"the peer keeps asking, and does not read the answers"};
        }
    } catch (...) {
        error = std::current_exception();
        farewellOf(ctx) = nullptr;
    }
    inbox_->add(std::move(plain));  // what came before a fault is as good as any
    if (error) {
        fail(ctx, error);
    } else if (engine_.isInboundDone()) {
        inbox_->end();
    }
}

void SslHandler::channelReadComplete(ChannelHandlerContext& /*ctx*/) {
    inbox_->channelReadComplete();
}

void SslHandler::read(ChannelHandlerContext& /*ctx*/) {
    inbox_->read();
}

// The socket's own end is not passed on. Either the inbox has the real one, or there was none.
void SslHandler::userEventTriggered(ChannelHandlerContext& ctx, Message&& event) {
    if (event.is<ChannelInputShutdownEvent>()) {
        onStreamEnded(ctx);
        return;
    }
    if (event.is<DrainEvent>()) {  // no more input will reach us
        draining_ = true;
        inbox_->drop();
        if (state_ == State::Handshaking) {
            ctx.channel().abort();
        }
    }
    if (!event.is<ChannelInputShutdownReadComplete>()) {
        ctx.fireUserEventTriggered(std::move(event));
    }
}

void SslHandler::onStreamEnded(ChannelHandlerContext& ctx) {
    if (state_ == State::Handshaking) {
        ctx.channel().abort();
    } else if (!engine_.isInboundDone()) {
        fail(ctx, std::make_exception_ptr(SslTruncatedException{}));
    }
}

// Without half-closure, the end of the stream is just a close.
void SslHandler::channelInactive(ChannelHandlerContext& ctx) {
    const bool wantedMore = state_ == State::Open && !notifier_->isClosing() && !draining_;
    if (wantedMore && ctx.channel().unsafe().isInputShutdown()) {
        onStreamEnded(ctx);
    }
    finish(ctx, nullptr);
    ctx.fireChannelInactive();
}

void SslHandler::handlerRemoved(ChannelHandlerContext& ctx) {
    if (ctx.channel().isOpen()) {
        ctx.channel().abort();  // or the next write would go out as it is
    }
    if (inbox_) {  // else handlerAdded has thrown
        finish(ctx, nullptr);
    }
}

void SslHandler::fail(ChannelHandlerContext& ctx, const std::exception_ptr& cause) {
    if (std::exchange(state_, State::Over) == State::Over) {
        return;
    }
    farewellOf(ctx) = nullptr;
    sendEnginesOwn(ctx);  // the alert
    stopWaitingForHandshake(ctx);
    ctx.channel().unsafe().markCut();
    ctx.channel().unsafe().close();
    finish(ctx, cause);
    ctx.fireExceptionCaught(cause);
}

/// The channel has closed, for `cause` if that is TLS's own. Whatever still waits for us fails.
void SslHandler::finish(ChannelHandlerContext& ctx, std::exception_ptr cause) {
    state_ = State::Over;
    farewellOf(ctx) = nullptr;
    inbox_->drop();
    stopWaitingForHandshake(ctx);
    if (!cause) {
        cause =
            std::make_exception_ptr(ClosedChannelException{"closed before the handshake's end"});
    }
    if (handshake_.tryFailure(cause)) {
        ctx.fireUserEventTriggered(SslHandshakeCompletionEvent{.cause = cause});
    }
    for (const EarlyWrite& write : std::exchange(early_, {})) {
        ctx.channel().unsafe().writer().onWriteArrived(write.counted);
        detail::failOperation(ctx.channel(), write.promise, cause);
    }
}
// lab: end handler

}  // namespace eddy
