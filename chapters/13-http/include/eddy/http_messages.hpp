#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <eddy/byte_buf.hpp>
#include <eddy/codec_exceptions.hpp>
#include <eddy/http_headers.hpp>

namespace eddy {

enum class HttpVersion : std::uint8_t { Http10, Http11 };

/// The head of a request. Any number of HttpContents follow it, and always one LastHttpContent.
struct HttpRequest {
    std::string method = "GET";
    /// As it is sent. A QueryStringDecoder gives its path and its parameters.
    std::string uri = "/";
    HttpVersion version = HttpVersion::Http11;
    HttpHeaders headers;
};

/// The head of a response, which is followed in the same way.
struct HttpResponse {
    int status = 200;
    HttpVersion version = HttpVersion::Http11;
    HttpHeaders headers;
};

/// Some of a body. Where one ends and the next begins means nothing.
struct HttpContent {
    ByteBuf content;
};

/// The end of a message. Only a chunked body can carry trailers.
struct LastHttpContent {
    HttpHeaders trailers;
};

/// A whole request in one message. An HttpObjectAggregator makes these.
struct FullHttpRequest : HttpRequest {
    ByteBuf content;
    HttpHeaders trailers;
};

/// A whole response in one message: `FullHttpResponse{{.status = 404}, ByteBuf::copyOf("no")}`.
struct FullHttpResponse : HttpResponse {
    ByteBuf content;
    HttpHeaders trailers;
};

/// A response whose body is `text`, as UTF-8 that a browser shows as it is. Any thread.
FullHttpResponse plainTextResponse(int status, std::string_view text);

/// Such as "Not Found", or nothing for a status that has no name. Any thread.
std::string_view reasonPhrase(int status) noexcept;

/// The peer's message is malformed, ambiguous, unfinished or past a limit. Its text never quotes
/// the peer's.
class HttpException : public DecoderException {
public:
    HttpException(int status, const std::string& what) : DecoderException{what}, status_{status} {}

    /// What a server answers to a request with this fault.
    int status() const noexcept { return status_; }

private:
    int status_;
};

}  // namespace eddy
