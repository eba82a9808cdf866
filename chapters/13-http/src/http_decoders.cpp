#include <utility>

#include <eddy/detail/http_syntax.hpp>
#include <eddy/http_decoders.hpp>

namespace eddy {
namespace {

HttpVersion versionIn(std::string_view word) {
    const auto isDigit = [](char c) { return c >= '0' && c <= '9'; };
    if (word.size() != 8 || !word.starts_with("HTTP/") || !isDigit(word[5]) || word[6] != '.' ||
        !isDigit(word[7])) {
        throw HttpException{400, "the first line has no HTTP version where one belongs"};
    }
    if (word[5] != '1') {
        throw HttpException{505, "the version is not HTTP/1"};
    }
    return word[7] == '0' ? HttpVersion::Http10 : HttpVersion::Http11;
}

void requireOneHost(const HttpRequest& request) {
    const std::size_t hosts = request.headers.count("Host");
    if (hosts > 1 || (hosts == 0 && request.version == HttpVersion::Http11) ||
        !detail::isHost(request.headers.get("Host").value_or(""))) {
        throw HttpException{400, "a request needs one Host header, which names a host"};
    }
}

}  // namespace

void HttpRequestDecoder::onStartLine(std::string_view line) {
    request_.method = detail::takeUpTo(' ', line);
    request_.uri = detail::takeUpTo(' ', line);
    if (!detail::isToken(request_.method) || !detail::isRequestTarget(request_.uri)) {
        throw HttpException{400, "the request line does not start with a method and a target"};
    }
    request_.version = versionIn(line);
}

detail::HttpFraming HttpRequestDecoder::onHeaders(HttpHeaders&& headers,
                                                  std::vector<Message>& out) {
    request_.headers = std::move(headers);
    requireOneHost(request_);
    const auto framing = detail::statedFraming(request_.headers, request_.version);
    for (const std::string_view expectation : request_.headers.getAll("Expect")) {
        if (!detail::equalsIgnoringCase(expectation, "100-continue")) {
            throw HttpException{417, "the only expectation here is 100-continue"};
        }
    }
    out.emplace_back(std::move(request_));
    return framing.value_or(detail::HttpFraming{.length = 0});
}

void HttpResponseDecoder::onStartLine(std::string_view line) {
    response_.version = versionIn(detail::takeUpTo(' ', line));
    const std::string_view digits = detail::takeUpTo(' ', line);
    const std::uint64_t status = detail::numberIn(digits, 10).value_or(0);
    if (digits.size() != 3 || status < 100 || !detail::isFieldValue(line)) {
        throw HttpException{400, "the status line has no status of three digits and a phrase"};
    }
    response_.status = static_cast<int>(status);
}

detail::HttpFraming HttpResponseDecoder::onHeaders(HttpHeaders&& headers,
                                                   std::vector<Message>& out) {
    detail::HttpFraming framing{.length = 0};
    if (detail::responseHasBody(methodAnsweredBy(response_.status), response_.status)) {
        framing = detail::statedFraming(headers, response_.version)
                      .value_or(detail::HttpFraming{detail::HttpFraming::Kind::UntilClose});
    }
    response_.headers = std::move(headers);
    out.emplace_back(std::move(response_));
    return framing;
}

}  // namespace eddy
