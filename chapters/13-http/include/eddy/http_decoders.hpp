#pragma once

#include <string>

#include <eddy/detail/http_object_decoder.hpp>

namespace eddy {

/// Turns bytes into an HttpRequest, its HttpContents and a LastHttpContent, again and again. It
/// keeps none of a body. Bad input gives one HttpException, and all that follows is dropped.
///
/// It answers nothing, and knows nothing of keep-alive. A server wants an HttpServerCodec.
class HttpRequestDecoder : public detail::HttpObjectDecoder {
public:
    explicit HttpRequestDecoder(const HttpDecoderConfig& config = {}) : HttpObjectDecoder{config} {}

private:
    void onStartLine(std::string_view line) final;
    detail::HttpFraming onHeaders(HttpHeaders&& headers, std::vector<Message>& out) final;

    HttpRequest request_;
};

/// The same for responses. It takes each for the answer to a GET, so a client wants an
/// HttpClientCodec.
class HttpResponseDecoder : public detail::HttpObjectDecoder {
public:
    explicit HttpResponseDecoder(const HttpDecoderConfig& config = {})
        : HttpObjectDecoder{config} {}

private:
    /// The method of the request that a response with `status` has just come for.
    virtual std::string methodAnsweredBy(int /*status*/) { return "GET"; }

    void onStartLine(std::string_view line) final;
    detail::HttpFraming onHeaders(HttpHeaders&& headers, std::vector<Message>& out) final;

    HttpResponse response_;
};

}  // namespace eddy
