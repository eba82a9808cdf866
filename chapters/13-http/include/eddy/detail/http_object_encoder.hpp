#pragma once

#include <optional>
#include <string_view>

#include <eddy/detail/http_framing.hpp>
#include <eddy/detail/outgoing.hpp>

namespace eddy::detail {

/// Turns one direction's messages into bytes, and holds each body to what its head has said.
///
/// What cannot be sent throws an EncoderException. If that leaves the peer with part of a message,
/// the connection is reset. If not, another message may be tried.
class HttpObjectEncoder {
public:
    Outgoing encodeRequest(ChannelHandlerContext& ctx, Message&& message);

    /// `method` is that of the request which it answers.
    Outgoing encodeResponse(ChannelHandlerContext& ctx, Message&& message, std::string_view method);

    /// Whether a head has been encoded, and its end has not.
    bool isInMessage() const noexcept { return framing_.has_value(); }

private:
    using Length = std::optional<std::uint64_t>;

    template <typename Head, typename Full>
    Outgoing encode(ChannelHandlerContext& ctx, Message& message, const auto& begin);

    void beginRequest(Outgoing& out, const HttpRequest& head, Length length);
    void beginResponse(Outgoing& out, HttpResponse& head, Length length, std::string_view method);
    void addPart(Outgoing& out, Message&& part);
    void addContent(Outgoing& out, Message&& content, std::uint64_t size);
    void end(Outgoing& out, const HttpHeaders& trailers);

    std::optional<HttpFraming> framing_;  // its length is what is still to come
    bool dropsContent_ = false;
};

/// The head in `message`, alone or as part of a whole message, or null.
template <typename Head, typename Full>
Head* headIn(Message& message) {
    if (message.is<Full>()) {
        return &message.as<Full>();
    }
    return message.is<Head>() ? &message.as<Head>() : nullptr;
}

}  // namespace eddy::detail
