#include <eddy/detail/codec_support.hpp>
#include <eddy/detail/http_syntax.hpp>
#include <eddy/http_object_aggregator.hpp>

namespace eddy {
namespace {

/// Calls `action` with the request or the response that `whole` is.
void withWhole(Message& whole, const auto& action) {
    if (whole.is<FullHttpRequest>()) {
        action(whole.as<FullHttpRequest>());
    } else {
        action(whole.as<FullHttpResponse>());
    }
}

}  // namespace

HttpObjectAggregator::HttpObjectAggregator(std::size_t maxContentLength)
    : maxContentLength_{detail::checkedMaxFrameLength(maxContentLength)} {}

void HttpObjectAggregator::channelRead(ChannelHandlerContext& ctx, Message&& message) {
    detail::noteDecoded(ctx, false);
    if (message.is<HttpRequest>()) {
        beginRequest(ctx, std::move(message.as<HttpRequest>()));
    } else if (message.is<LastHttpContent>()) {
        finish(ctx, std::move(message.as<LastHttpContent>().trailers));
    } else if (message.is<HttpContent>()) {
        add(ctx, std::move(message.as<HttpContent>().content));
    } else if (message.is<HttpResponse>()) {
        whole_.emplace(FullHttpResponse{std::move(message.as<HttpResponse>())});
    } else {
        detail::noteDecoded(ctx, true);
        ctx.fireChannelRead(std::move(message));
    }
}

// The stated length can refuse a request, but it reserves nothing: it costs a client only 20 bytes.
void HttpObjectAggregator::beginRequest(ChannelHandlerContext& ctx, HttpRequest&& head) {
    const auto length = head.headers.get("Content-Length");
    if (length && detail::numberIn(*length, 10) > maxContentLength_) {
        refuseRequest(ctx);
    } else {
        whole_.emplace(FullHttpRequest{std::move(head)});
    }
}

void HttpObjectAggregator::add(ChannelHandlerContext& ctx, ByteBuf&& bytes) {
    if (!whole_) {
        return;
    }
    const bool isRequest = whole_->is<FullHttpRequest>();
    ByteBuf& content =
        isRequest ? whole_->as<FullHttpRequest>().content : whole_->as<FullHttpResponse>().content;
    if (content.readableBytes() + bytes.readableBytes() > maxContentLength_) {
        whole_.reset();
        if (isRequest) {
            refuseRequest(ctx);
        } else {
            ctx.fireExceptionCaught(
                std::make_exception_ptr(TooLongFrameException{maxContentLength_}));
            ctx.close();
        }
    } else if (content.isReadable()) {
        content.writeBytes(bytes);
    } else {
        content = std::move(bytes);
    }
}

void HttpObjectAggregator::finish(ChannelHandlerContext& ctx, HttpHeaders&& trailers) {
    if (!whole_) {
        return;
    }
    Message whole = std::move(*whole_);
    whole_.reset();
    withWhole(whole, [&trailers](auto& full) {
        full.trailers = std::move(trailers);
        if (full.headers.contains("Transfer-Encoding")) {
            full.headers.remove("Transfer-Encoding")
                .set("Content-Length", std::to_string(full.content.readableBytes()));
        }
    });
    detail::noteDecoded(ctx, true);
    ctx.fireChannelRead(std::move(whole));
}

void HttpObjectAggregator::refuseRequest(ChannelHandlerContext& ctx) const {
    const std::string why = "the body goes past " + std::to_string(maxContentLength_) + " bytes";
    FullHttpResponse refusal = plainTextResponse(413, why + "\n");
    refusal.headers.add("Connection", "close");  // or we would have to read it all
    ctx.writeAndFlush(std::move(refusal));
    ctx.fireUserEventTriggered(HttpException{413, why});
}

void HttpObjectAggregator::channelReadComplete(ChannelHandlerContext& ctx) {
    detail::readIfNothingDecoded(ctx);
    ctx.fireChannelReadComplete();
}

}  // namespace eddy
