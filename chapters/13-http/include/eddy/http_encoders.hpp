#pragma once

#include <eddy/channel_handler.hpp>
#include <eddy/detail/http_object_encoder.hpp>

namespace eddy {

/// Turns responses into bytes. Write a FullHttpResponse; or an HttpResponse, then any HttpContents,
/// ByteBufs and FileRegions, and then a LastHttpContent.
///
/// If the head states no framing, a whole response gets a Content-Length, and any other is chunked.
/// Anything else fails its write with an EncoderException: another type of message, one that is out
/// of order, or a body that is not as long as its head says.
///
/// It takes each response for the answer to a GET. A server wants an HttpServerCodec.
class HttpResponseEncoder final : public ChannelHandler {
public:
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override {
        encoder_.encodeResponse(ctx, std::move(message), "GET").writeTo(ctx, promise);
    }

private:
    detail::HttpObjectEncoder encoder_;
};

/// The same for requests. One of HTTP/1.1 needs a Host header. A head that is written alone has a
/// body only if it states a Content-Length or `Transfer-Encoding: chunked`.
class HttpRequestEncoder final : public ChannelHandler {
public:
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override {
        encoder_.encodeRequest(ctx, std::move(message)).writeTo(ctx, promise);
    }

private:
    detail::HttpObjectEncoder encoder_;
};

}  // namespace eddy
