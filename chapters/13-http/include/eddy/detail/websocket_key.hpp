#pragma once

#include <string>
#include <string_view>

namespace eddy::detail {

/// Whether it is 16 bytes in Base64, as a Sec-WebSocket-Key must be.
bool isWebSocketKey(std::string_view key) noexcept;

/// The Sec-WebSocket-Accept for a key. It shows that the server has understood the request, and
/// keeps nothing secret.
std::string webSocketAcceptFor(std::string_view key);

}  // namespace eddy::detail
