#include <eddy/detail/handler_errors.hpp>
#include <eddy/http_client_codec.hpp>

namespace eddy {

void HttpClientCodec::handlerAdded(ChannelHandlerContext& ctx) {
    detail::requireOnLoop(ctx);
}

void HttpClientCodec::write(ChannelHandlerContext& ctx, Message&& message,
                            const ChannelPromise& promise) {
    if (switched_) {
        ctx.write(std::move(message), promise);
        return;
    }
    const auto* head = detail::headIn<HttpRequest, FullHttpRequest>(message);
    std::string method = head != nullptr ? head->method : "";
    detail::Outgoing bytes = encoder_.encodeRequest(ctx, std::move(message));
    if (!method.empty()) {
        unanswered_.push_back(std::move(method));
    }
    bytes.writeTo(ctx, promise);
}

std::string HttpClientCodec::methodAnsweredBy(int status) {
    if (unanswered_.empty()) {
        throw HttpException{400, "a response of " + std::to_string(status) + " answers no request"};
    }
    std::string method = unanswered_.front();
    if (!detail::isInterim(status)) {
        unanswered_.pop_front();
    }
    switched_ = detail::switchesProtocol(method, status);
    return method;
}

void HttpClientCodec::decode(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) {
    if (!switched_) {
        HttpResponseDecoder::decode(ctx, in, out);
    }
}

void HttpClientCodec::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    HttpResponseDecoder::channelRead(ctx, std::move(message));
    if (switched_ && !removed_) {
        ctx.pipeline().remove(*this);
    }
}

void HttpClientCodec::handlerRemoved(ChannelHandlerContext& ctx) {
    removed_ = true;
    HttpResponseDecoder::handlerRemoved(ctx);
}

void HttpClientCodec::decodeLast(ChannelHandlerContext& ctx, ByteBuf& in,
                                 std::vector<Message>& out) {
    if (closedHere_) {
        return;  // it is no news, and nor is it the end of a body that runs until the close
    }
    HttpResponseDecoder::decodeLast(ctx, in, out);
    if (!unanswered_.empty()) {
        throw HttpException{400, "the input ended before every request had been answered"};
    }
}

void HttpClientCodec::exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) {
    ctx.fireExceptionCaught(cause);
    if (holds<HttpException>(cause)) {
        close(ctx, ctx.newPromise());
    }
}

void HttpClientCodec::close(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
    closedHere_ |= ctx.channel().isOpen();
    ctx.close(promise);
}

}  // namespace eddy
