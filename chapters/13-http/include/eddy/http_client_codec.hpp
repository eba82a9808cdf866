#pragma once

#include <list>
#include <string>

#include <eddy/detail/http_object_encoder.hpp>
#include <eddy/http_decoders.hpp>

namespace eddy {

/// The client's side of HTTP/1.1: an HttpRequestEncoder and an HttpResponseDecoder that know of
/// each other. It belongs on the loop.
///
/// Requests may be pipelined, and their responses come in that order. One with a status of 1xx is
/// passed on too, before the real one. After a 101, or a 2xx to CONNECT, it leaves the pipeline,
/// and passes on the bytes that came behind the response.
///
/// A bad response, one that nobody asked for, or an end of the input that leaves a request with no
/// whole answer, goes to `exceptionCaught` as an HttpException, and the channel closes.
class HttpClientCodec final : public HttpResponseDecoder {
public:
    using HttpResponseDecoder::HttpResponseDecoder;

    void handlerAdded(ChannelHandlerContext& ctx) override;
    void handlerRemoved(ChannelHandlerContext& ctx) override;
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override;
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override;
    void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override;

private:
    void decode(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) override;
    void decodeLast(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) override;
    std::string methodAnsweredBy(int status) override;

    detail::HttpObjectEncoder encoder_;
    std::list<std::string> unanswered_;  // the requests' methods, oldest first
    bool switched_ = false;
    bool closedHere_ = false;
    bool removed_ = false;
};

}  // namespace eddy
