#include <utility>

#include <eddy/detail/handler_errors.hpp>
#include <eddy/graceful_close.hpp>
#include <eddy/http_server_codec.hpp>
#include <eddy/read_options.hpp>

namespace eddy {

void HttpServerCodec::handlerAdded(ChannelHandlerContext& ctx) {
    detail::requireOnLoop(ctx);
}

// lab: begin turns
void HttpServerCodec::decode(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) {
    holding_ = closing_ || (!isInMessage() && !mayBeginNext(ctx));
    if (!holding_) {
        HttpRequestDecoder::decode(ctx, in, out);
        for (const Message& part : out) {
            note(part);
        }
    }
}

bool HttpServerCodec::mayBeginNext(ChannelHandlerContext& ctx) const {
    return exchange_.isOver() && exchange_.sequel == Sequel::NextRequest &&
           ctx.channel().isWritable();
}

void HttpServerCodec::note(const Message& part) {
    if (part.is<HttpRequest>()) {
        const auto& [method, uri, version, headers] = part.as<HttpRequest>();
        const bool isOld = version == HttpVersion::Http10;
        const bool keepsAlive = !headers.containsValue("Connection", "close") &&
                                (!isOld || headers.containsValue("Connection", "keep-alive"));
        exchange_ = {.method = method,
                     .version = version,
                     .sequel = keepsAlive ? Sequel::NextRequest : Sequel::Close,
                     .awaitsContinue = !isOld && headers.contains("Expect")};
        watch_.stop();  // the body's time starts now
        return;
    }
    exchange_.awaitsContinue = false;
    if (part.is<LastHttpContent>()) {
        exchange_.requestEnded = true;
        watch_.stop();
    } else {
        watch_.credit(part.as<HttpContent>().content.readableBytes());
    }
}

void HttpServerCodec::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    const bool wasReading = std::exchange(reading_, true);
    HttpRequestDecoder::channelRead(ctx, std::move(message));
    reading_ = wasReading;
    if (!reading_ && !removed_) {
        review(ctx);
    }
}

/// All that can be decoded for now has been. This does whatever the exchange calls for.
void HttpServerCodec::review(ChannelHandlerContext& ctx) {
    pause_ = holding_ ? ctx.channel().pauseReading() : ReadPause{};
    updateDebt(ctx);
    if (exchange_.response == Response::Ended && exchange_.sequel == Sequel::Close) {
        closeAfterResponse(ctx);
    } else if (exchange_.isOver() && exchange_.sequel == Sequel::OtherProtocol) {
        ctx.pipeline().remove(*this);
    } else if (!holding_ && std::exchange(holdingEnd_, false)) {
        HttpRequestDecoder::userEventTriggered(ctx, ChannelInputShutdownEvent{});
    } else if (isInMessage()) {
        watch_.start(ctx, [this, &ctx] { refuse(ctx, {408, "the request came too slowly"}); });
        sayContinue(ctx);
    }
}

// In a task, so that no handler is given a request from inside its own write.
void HttpServerCodec::resumeLater(ChannelHandlerContext& ctx) {
    const auto resume = [this, &ctx] {
        channelRead(ctx, ByteBuf{});  // nothing new, but it makes the base decode what it has kept
        channelReadComplete(ctx);
    };
    ctx.schedule(resume, Duration::zero());
}

void HttpServerCodec::updateDebt(ChannelHandlerContext& ctx) {
    const bool owes = exchange_.response == Response::Begun ||
                      (exchange_.response == Response::Due && exchange_.requestEnded) ||
                      (holding_ && exchange_.sequel == Sequel::NextRequest);
    if (!owes || removed_) {
        owed_.release();
    } else if (!owed_) {
        owed_ = OwedReply{ctx};
    }
}

void HttpServerCodec::write(ChannelHandlerContext& ctx, Message&& message,
                            const ChannelPromise& promise) {
    if (exchange_.response == Response::Ended && exchange_.sequel == Sequel::OtherProtocol) {
        ctx.write(std::move(message), promise);
        return;
    }
    auto* head = detail::headIn<HttpResponse, FullHttpResponse>(message);
    const bool isFinal = head != nullptr && !detail::isInterim(head->status);
    const Sequel sequel = head != nullptr ? settleTerms(ctx, *head, message.is<FullHttpResponse>())
                                          : exchange_.sequel;
    detail::Outgoing bytes = encoder_.encodeResponse(ctx, std::move(message), exchange_.method);

    // The write may run listeners, which may write again, so the exchange is brought up to date
    // first.
    exchange_.sequel = sequel;
    if (isFinal || exchange_.response == Response::Begun) {
        exchange_.response = encoder_.isInMessage() ? Response::Begun : Response::Ended;
        exchange_.awaitsContinue = false;
    }
    bytes.writeTo(ctx, promise);
    updateDebt(ctx);
    if (!reading_ && exchange_.response == Response::Ended &&
        (holding_ || exchange_.sequel != Sequel::NextRequest)) {
        resumeLater(ctx);
    }
}

/// Fits a response's head to its request, and returns what is to follow it.
HttpServerCodec::Sequel HttpServerCodec::settleTerms(ChannelHandlerContext& ctx, HttpResponse& head,
                                                     bool isWhole) {
    const bool isOld = exchange_.version == HttpVersion::Http10;
    if (closing_ || !ctx.channel().isOpen()) {
        throw ClosedChannelException{"the connection has had its last response"};
    }
    if (exchange_.response == Response::Ended || (isOld && head.status < 200)) {
        throw EncoderException{"no request is waiting for this response"};
    }
    if (detail::isInterim(head.status)) {
        return exchange_.sequel;
    }
    if (head.status < 300) {
        sayContinue(ctx);
    }
    if (detail::switchesProtocol(exchange_.method, head.status)) {
        return Sequel::OtherProtocol;
    }
    if (isOld) {
        head.version = HttpVersion::Http10;
        head.headers.remove("Transfer-Encoding");
    }
    const bool hasLength = isWhole || head.headers.contains("Content-Length");
    if (!hasLength && exchange_.method == "HEAD") {
        closeGracefully(ctx.channel(), closeTimeout_);
    }
    const bool endsByClosing =
        !hasLength && (head.version == HttpVersion::Http10 || exchange_.method == "HEAD");
    // A client that was never told to continue may send its body or not, and we could not tell.
    if (exchange_.sequel == Sequel::Close || endsByClosing || exchange_.awaitsContinue ||
        head.headers.containsValue("Connection", "close")) {
        head.headers.set("Connection", "close");
        return Sequel::Close;
    }
    if (head.version == HttpVersion::Http10) {
        head.headers.set("Connection", "keep-alive");
    }
    return Sequel::NextRequest;
}

void HttpServerCodec::sayContinue(ChannelHandlerContext& ctx) {
    if (!encoder_.isInMessage() && std::exchange(exchange_.awaitsContinue, false)) {
        ctx.writeAndFlush(ByteBuf::copyOf("HTTP/1.1 100 Continue\r\n\r\n"));
    }
}

void HttpServerCodec::exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) {
    try {
        std::rethrow_exception(cause);
    } catch (const HttpException& why) {
        refuse(ctx, why);
    } catch (...) {
        ctx.fireExceptionCaught(cause);
    }
}

void HttpServerCodec::refuse(ChannelHandlerContext& ctx, const HttpException& why) {
    if (closing_) {
        return;
    }
    if (exchange_.requestEnded) {
        exchange_ = {};  // the fault is in a head, which has no exchange yet
    }
    exchange_.sequel = Sequel::Close;
    if (encoder_.isInMessage()) {
        ctx.channel().abort();  // it is too late for another status
    } else if (exchange_.response == Response::Due && ctx.channel().isOpen()) {
        write(ctx, plainTextResponse(why.status(), why.what() + std::string{"\n"}), {});
    }
    closeAfterResponse(ctx);
    ctx.fireUserEventTriggered(why);
}

// The graceful close's time starts only after the last byte, or it would cut a long download.
void HttpServerCodec::closeAfterResponse(ChannelHandlerContext& ctx) {
    if (!std::exchange(closing_, true)) {
        watch_.stop();
        ctx.flush();
        detail::afterLastReply(ctx.channel(), [&channel = ctx.channel(), time = closeTimeout_] {
            closeGracefully(channel, time);
        });
    }
}

void HttpServerCodec::channelWritabilityChanged(ChannelHandlerContext& ctx) {
    if (holding_ && mayBeginNext(ctx)) {
        resumeLater(ctx);
    }
    ctx.fireChannelWritabilityChanged();
}

void HttpServerCodec::userEventTriggered(ChannelHandlerContext& ctx, Message&& event) {
    if (holding_ && event.is<ChannelInputShutdownEvent>()) {
        holdingEnd_ = true;  // the base would drop the requests that it has kept
        return;
    }
    if (event.is<DrainEvent>() && !holding_ && exchange_.response == Response::Due) {
        exchange_.sequel = Sequel::Close;
    }
    HttpRequestDecoder::userEventTriggered(ctx, std::move(event));
}

void HttpServerCodec::handlerRemoved(ChannelHandlerContext& ctx) {
    removed_ = true;
    HttpRequestDecoder::handlerRemoved(ctx);
    if (holdingEnd_ && ctx.channel().isOpen()) {
        ctx.fireUserEventTriggered(ChannelInputShutdownEvent{});
    }
    pause_.release();
    owed_.release();
}
// lab: end turns

}  // namespace eddy
