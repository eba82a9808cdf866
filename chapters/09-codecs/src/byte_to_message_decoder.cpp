#include <eddy/byte_to_message_decoder.hpp>
#include <eddy/channel.hpp>
#include <eddy/detail/codec_support.hpp>
#include <eddy/detail/handler_errors.hpp>
#include <eddy/read_options.hpp>

namespace eddy {

// lab: begin collecting
void ByteToMessageDecoder::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    if (!message.is<ByteBuf>()) {
        firedThisPass_ = true;
        ctx.fireChannelRead(std::move(message));
        return;
    }
    auto& bytes = message.as<ByteBuf>();
    if (cumulation_.isReadable()) {
        cumulation_.writeBytes(bytes.view());
    } else {
        cumulation_ = std::move(bytes);  // the usual case, and no copy
    }
    callDecode(ctx);
}

void ByteToMessageDecoder::callDecode(ChannelHandlerContext& ctx) {
    if (decoding_) {
        return;  // a later handler has fed us again, and the loop below will get to those bytes
    }
    while (cumulation_.isReadable() && !removed_ && runStep(ctx, &ByteToMessageDecoder::decode)) {
    }
    if (!cumulation_.isReadable()) {
        cumulation_ = {};  // an idle connection holds no buffer
    }
}

/// Calls the subclass once and passes its output on. Returns whether it took any bytes.
bool ByteToMessageDecoder::runStep(ChannelHandlerContext& ctx, Step step) {
    decoding_ = decodedThisPass_ = true;
    const std::size_t before = cumulation_.readableBytes();
    std::exception_ptr error =
        detail::catchAs<DecoderException>(ctx, [&] { (this->*step)(ctx, cumulation_, out_); });
    const bool tookBytes = cumulation_.readableBytes() < before;
    if (!tookBytes && !out_.empty() && !error && !inputEnded_) {
        error = std::make_exception_ptr(
            DecoderException{ctx.name() + " made a message without taking any bytes"});
    }
    firedThisPass_ |= !out_.empty();
    detail::fireEach(ctx, out_);
    if (error) {
        // Reported here and not thrown, so that the good frames behind a bad one need not wait.
        detail::reportException(ctx, removed_ ? nullptr : this, error);
    }
    decoding_ = false;
    if (removed_) {
        passOnLeftovers(ctx);
    }
    return tookBytes;
}

void ByteToMessageDecoder::channelReadComplete(ChannelHandlerContext& ctx) {
    const bool decoded = std::exchange(decodedThisPass_, false);
    const bool fired = std::exchange(firedThisPass_, false);
    if (decoded && !fired && !inputEnded_ && !ctx.channel().isAutoRead()) {
        ctx.read();  // whoever asked for a message has not had one yet, and will not ask again
    }
    ctx.fireChannelReadComplete();
}

void ByteToMessageDecoder::userEventTriggered(ChannelHandlerContext& ctx, Message&& event) {
    if (event.is<ChannelInputShutdownEvent>()) {
        onEndOfInput(ctx);
    }
    ctx.fireUserEventTriggered(std::move(event));
}

void ByteToMessageDecoder::channelInactive(ChannelHandlerContext& ctx) {
    onEndOfInput(ctx);
    ctx.fireChannelInactive();
}

void ByteToMessageDecoder::onEndOfInput(ChannelHandlerContext& ctx) {
    if (inputEnded_ || decoding_) {
        return;
    }
    callDecode(ctx);
    inputEnded_ = true;
    if (!removed_) {
        runStep(ctx, &ByteToMessageDecoder::decodeLast);
    }
    cumulation_ = {};
    if (std::exchange(firedThisPass_, false)) {
        ctx.fireChannelReadComplete();
    }
}

void ByteToMessageDecoder::handlerRemoved(ChannelHandlerContext& ctx) {
    removed_ = true;
    if (!decoding_) {  // else the leftovers would overtake the messages that came before them
        passOnLeftovers(ctx);
    }
}

void ByteToMessageDecoder::passOnLeftovers(ChannelHandlerContext& ctx) {
    if (cumulation_.isReadable()) {
        ctx.fireChannelRead(std::exchange(cumulation_, {}));
        ctx.fireChannelReadComplete();
    }
}
// lab: end collecting

void ByteToMessageDecoder::decodeLast(ChannelHandlerContext& ctx, ByteBuf& in,
                                      std::vector<Message>& out) {
    if (in.isReadable()) {
        decode(ctx, in, out);
    }
}

}  // namespace eddy
