#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <eddy/http_messages.hpp>

/// Where a body ends. Decoders and encoders both ask here, so that they cannot disagree.
namespace eddy::detail {

struct HttpFraming {
    enum class Kind : std::uint8_t { Length, Chunked, UntilClose };

    Kind kind = Kind::Length;
    std::uint64_t length = 0;
};

/// What a message's headers say, or nothing if they are silent. Throws HttpException if they can
/// be read in more than one way.
std::optional<HttpFraming> statedFraming(const HttpHeaders& headers, HttpVersion version);

/// The size in the line that starts a chunk, given without its CRLF. Throws HttpException.
std::uint64_t chunkSizeIn(std::string_view line);

/// Throws HttpException if one of them would have said where the body ends.
void requireFitForTrailers(const HttpHeaders& trailers);

/// Whether this answer to a request with `method` is the last of HTTP on its connection.
bool switchesProtocol(std::string_view method, int status) noexcept;

/// Whether it has a body, whatever its headers say.
bool responseHasBody(std::string_view method, int status) noexcept;

/// Whether another response to the same request is still to come.
inline bool isInterim(int status) noexcept {
    return status < 200 && status != 101;
}

}  // namespace eddy::detail
