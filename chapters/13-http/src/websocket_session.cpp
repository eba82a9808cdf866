#include <eddy/detail/websocket_session.hpp>
#include <eddy/detail/websocket_wire.hpp>
#include <eddy/graceful_close.hpp>
#include <eddy/owed_reply.hpp>
#include <eddy/timeout_handlers.hpp>

namespace eddy::detail {

void WebSocketSession::decode(ChannelHandlerContext& ctx, WebSocketFrame&& frame,
                              std::vector<Message>& out) {
    if (ending_) {
        return;
    }
    if (frame.opcode == Opcode::Ping) {
        unansweredPing_ = std::move(frame.payload);
        answerPing(ctx);
    } else if (frame.opcode == Opcode::Pong) {
        out.emplace_back(PongWebSocketFrame{std::move(frame.payload)});
    } else if (frame.opcode == Opcode::Close) {
        CloseWebSocketFrame theirs = closeFrameIn(std::move(frame.payload));
        beginEnding(ctx, {theirs.code});
        out.emplace_back(std::move(theirs));
    } else {
        addFragment(std::move(frame), out);
    }
}

void WebSocketSession::addFragment(WebSocketFrame&& frame, std::vector<Message>& out) {
    if ((frame.opcode == Opcode::Continuation) != kind_.has_value()) {
        throw WebSocketException{CloseWebSocketFrame::kProtocolError, "a fragment is out of turn"};
    }
    if (fragments_.readableBytes() + frame.payload.readableBytes() > maxMessageSize_) {
        throw WebSocketException{CloseWebSocketFrame::kTooBig, "the message is too long"};
    }
    if (kind_) {
        fragments_.writeBytes(frame.payload);
    } else {
        kind_ = frame.opcode;
        fragments_ = std::move(frame.payload);
    }
    if (!frame.isFinal) {
        return;
    }
    ByteBuf whole = std::exchange(fragments_, {});
    if (std::exchange(kind_, std::nullopt) == Opcode::Binary) {
        out.emplace_back(BinaryWebSocketFrame{std::move(whole)});
    } else if (isUtf8(whole.view())) {  // only now, since a fragment may end inside a character
        out.emplace_back(TextWebSocketFrame{std::move(whole)});
    } else {
        throw WebSocketException{CloseWebSocketFrame::kInvalidText, "the text is not UTF-8"};
    }
}

// A peer that pings and does not read is owed one pong, for its latest, and not a pong for each.
void WebSocketSession::answerPing(ChannelHandlerContext& ctx) {
    if (unansweredPing_ && !closeSent_ && ctx.channel().isWritable()) {
        PongWebSocketFrame pong{std::move(*unansweredPing_)};
        unansweredPing_.reset();
        write(ctx, std::move(pong), {});
        ctx.flush();
    }
}

void WebSocketSession::channelWritabilityChanged(ChannelHandlerContext& ctx) {
    answerPing(ctx);
    ctx.fireChannelWritabilityChanged();
}

void WebSocketSession::exceptionCaught(ChannelHandlerContext& ctx,
                                       const std::exception_ptr& cause) {
    try {
        std::rethrow_exception(cause);
    } catch (const WebSocketException& why) {
        if (!ending_) {
            beginEnding(ctx, {why.code(), why.what()});
            ctx.fireUserEventTriggered(why);
        }
    } catch (const ReadTimeoutException&) {
        farewell_ = {CloseWebSocketFrame::kGoingAway};
        sendClose(ctx);  // the close that follows may start ahead of this handler
        ctx.fireExceptionCaught(cause);
    } catch (...) {
        ctx.fireExceptionCaught(cause);
    }
}

// Nothing may follow a Close frame, so ours waits for the replies to earlier messages. The graceful
// close then sends a `close` through this handler, and that is when the frame goes.
void WebSocketSession::beginEnding(ChannelHandlerContext& ctx, CloseWebSocketFrame farewell) {
    if (std::exchange(ending_, true) || !ctx.channel().isOpen()) {
        return;
    }
    farewell_ = std::move(farewell);
    fragments_ = {};
    ctx.schedule([&ctx] { ctx.channel().abort(); }, closeTimeout_);
    afterLastReply(ctx.channel(),
                   [&channel = ctx.channel()] { closeGracefully(channel, Duration::max()); });
}

void WebSocketSession::userEventTriggered(ChannelHandlerContext& ctx, Message&& event) {
    if (event.is<DrainEvent>() && !ending_) {
        farewell_ = {CloseWebSocketFrame::kGoingAway};
    }
    ctx.fireUserEventTriggered(std::move(event));
}

void WebSocketSession::write(ChannelHandlerContext& ctx, Message&& message,
                             const ChannelPromise& promise) {
    if (closeSent_) {
        throw ClosedChannelException{"a Close frame has been sent"};
    }
    const bool isClose = message.is<CloseWebSocketFrame>();
    Outgoing frame = encodeFrame(ctx.alloc(), std::move(message));
    closeSent_ = isClose;
    frame.writeTo(ctx, promise);
    if (isClose) {
        beginEnding(ctx, {});
    }
}

void WebSocketSession::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
    sendClose(ctx);
    ctx.close(promise);
}

void WebSocketSession::sendClose(ChannelHandlerContext& ctx) {
    ending_ = true;
    if (!closeSent_ && ctx.channel().isActive()) {
        write(ctx, std::move(farewell_), ctx.newPromise());  // its failure would be no news
        ctx.flush();
    }
}

}  // namespace eddy::detail
