#pragma once

#include <chrono>

#include <eddy/detail/http_object_encoder.hpp>
#include <eddy/detail/sender_watch.hpp>
#include <eddy/http_decoders.hpp>
#include <eddy/owed_reply.hpp>
#include <eddy/read_pause.hpp>

namespace eddy {

struct HttpServerConfig {
    HttpDecoderConfig limits;

    /// A head must be whole this long after its first byte, and a body must bring `minBodyBytes`
    /// in each such period, or the answer is 408. Zero patience turns that off, and zero bytes
    /// count as 1.
    Delay patience = std::chrono::seconds{20};
    std::size_t minBodyBytes = 4096;

    /// When the connection is to close, how long to wait for the client's end of stream once the
    /// kernel has the last response.
    Delay closeTimeout = std::chrono::seconds{5};
};

/// The server's side of HTTP/1.1: an HttpRequestDecoder and an HttpResponseEncoder that know of
/// each other. It belongs on the loop.
///
/// It passes on one request at a time. The next waits until the response has been written, from
/// whichever thread and however late, and until the channel is writable. So responses are in order,
/// and a client that does not read them is held back. It knows that a response is owed.
///
/// The body of an answer to HEAD is dropped. If its length is unknown it may have no end, so that
/// response is the last, and a graceful close begins with its head.
///
/// It closes the connection after a response if either side has said so. It says `100 Continue` to
/// a client that waits for that, unless you refuse the request inside the callback for its head.
/// After a 101, or a 2xx to CONNECT, it leaves the pipeline, and passes on the bytes that came
/// behind the request.
///
/// It answers a bad request itself, and closes. Later handlers get the HttpException as a user
/// event, and if they have had the request's head, they get no end to it.
class HttpServerCodec final : public HttpRequestDecoder {
public:
    explicit HttpServerCodec(const HttpServerConfig& config = {})
        : HttpRequestDecoder{config.limits},
          watch_{config.patience, config.minBodyBytes},
          closeTimeout_{config.closeTimeout} {}

    void handlerAdded(ChannelHandlerContext& ctx) override;
    void handlerRemoved(ChannelHandlerContext& ctx) override;
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override;
    void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
    void userEventTriggered(ChannelHandlerContext& ctx, Message&& event) override;
    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override;
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override;

private:
    void decode(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) override;

    detail::HttpObjectEncoder encoder_;
    detail::SenderWatch watch_;
    Delay closeTimeout_;

    // lab: begin state
    enum class Response : std::uint8_t { Due, Begun, Ended };
    enum class Sequel : std::uint8_t { NextRequest, Close, OtherProtocol };

    /// One request and its response.
    struct Exchange {
        bool isOver() const noexcept { return requestEnded && response == Response::Ended; }

        std::string method;
        HttpVersion version = HttpVersion::Http11;
        Sequel sequel = Sequel::NextRequest;
        Response response = Response::Due;
        bool requestEnded = false;
        bool awaitsContinue = false;
    };

    bool mayBeginNext(ChannelHandlerContext& ctx) const;
    void note(const Message& part);
    void review(ChannelHandlerContext& ctx);
    void resumeLater(ChannelHandlerContext& ctx);
    void updateDebt(ChannelHandlerContext& ctx);
    Sequel settleTerms(ChannelHandlerContext& ctx, HttpResponse& head, bool isWhole);
    void sayContinue(ChannelHandlerContext& ctx);
    void refuse(ChannelHandlerContext& ctx, const HttpException& why);
    void closeAfterResponse(ChannelHandlerContext& ctx);

    Exchange exchange_{.method = "", .response = Response::Ended, .requestEnded = true};
    ReadPause pause_;
    OwedReply owed_;
    bool holding_ = false;  // bytes have come that must not be decoded yet
    bool holdingEnd_ = false;
    bool reading_ = false;
    bool closing_ = false;
    bool removed_ = false;
    // lab: end state
};

}  // namespace eddy
