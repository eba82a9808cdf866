#include <algorithm>

#include <eddy/detail/http_framing.hpp>
#include <eddy/detail/http_syntax.hpp>

namespace eddy::detail {

// lab: begin framing
namespace {

void requireOnlyChunked(const HttpHeaders& headers) {
    const std::vector<std::string_view> fields = headers.getAll("Transfer-Encoding");
    const std::vector<std::string_view> codings = itemsOf(fields.back());
    if (!equalsIgnoringCase(codings.back(), "chunked")) {
        throw HttpException{400, "Transfer-Encoding does not end with chunked"};
    }
    if (fields.size() > 1 || codings.size() > 1) {
        throw HttpException{501, "the only Transfer-Encoding here is chunked, once"};
    }
}

/// The length of the quoted string that `text` starts with, or 0 if it never ends.
std::size_t quotedLength(std::string_view text) {
    for (std::size_t i = 1; i < text.size(); i += text[i] == '\\' ? 2U : 1U) {
        if (text[i] == '"') {
            return i + 1;
        }
    }
    return 0;
}

/// Whether it is any number of ";name" and ";name=value", with blanks allowed round the marks.
bool isChunkExtension(std::string_view text) {
    const auto take = [&text](char mark) {
        if (!withoutBlanks(text).starts_with(mark)) {
            return false;
        }
        text = withoutBlanks(withoutBlanks(text).substr(1));
        const bool isQuoted = mark == '=' && text.starts_with('"');
        const std::size_t length = isQuoted ? quotedLength(text) : tokenLength(text);
        text.remove_prefix(length);
        return length > 0;
    };
    while (!text.empty()) {
        if (!take(';') || (withoutBlanks(text).starts_with('=') && !take('='))) {
            return false;
        }
    }
    return true;
}

}  // namespace

std::optional<HttpFraming> statedFraming(const HttpHeaders& headers, HttpVersion version) {
    const std::size_t lengths = headers.count("Content-Length");
    if (headers.contains("Transfer-Encoding")) {
        if (lengths > 0) {
            throw HttpException{400, "it has both Content-Length and Transfer-Encoding"};
        }
        if (version == HttpVersion::Http10) {
            throw HttpException{400, "HTTP/1.0 has no Transfer-Encoding"};
        }
        requireOnlyChunked(headers);
        return HttpFraming{HttpFraming::Kind::Chunked};
    }
    if (lengths == 0) {
        return std::nullopt;
    }
    const std::optional<std::uint64_t> length = numberIn(*headers.get("Content-Length"), 10);
    if (!length || lengths > 1) {
        throw HttpException{400, "Content-Length is not one decimal number"};
    }
    return HttpFraming{HttpFraming::Kind::Length, *length};
}

std::uint64_t chunkSizeIn(std::string_view line) {
    const std::size_t digits = tokenLength(line);
    const std::optional<std::uint64_t> size = numberIn(line.substr(0, digits), 16);
    if (!size) {
        throw HttpException{400, "a chunk's size is not a hexadecimal number"};
    }
    if (!isFieldValue(line) || line != withoutBlanks(line) ||
        !isChunkExtension(line.substr(digits))) {
        throw HttpException{400, "what follows a chunk's size is not an extension"};
    }
    return *size;
}
// lab: end framing

void requireFitForTrailers(const HttpHeaders& trailers) {
    if (trailers.contains("Content-Length") || trailers.contains("Transfer-Encoding")) {
        throw HttpException{400, "a trailer cannot say where the body ends"};
    }
}

bool switchesProtocol(std::string_view method, int status) noexcept {
    return status == 101 || (method == "CONNECT" && status / 100 == 2);
}

bool responseHasBody(std::string_view method, int status) noexcept {
    return method != "HEAD" && status >= 200 && status != 204 && status != 304 &&
           !switchesProtocol(method, status);
}

}  // namespace eddy::detail
