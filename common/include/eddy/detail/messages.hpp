#pragma once

#include <cstddef>
#include <string>

#include <eddy/byte_buf.hpp>
#include <eddy/errors.hpp>
#include <eddy/message.hpp>
#include <eddy/socket_address.hpp>

namespace eddy::detail {

/// The bytes that a buffer or a string holds. Any other message counts as 8, as in Netty.
std::size_t sizeOf(const Message& message);

/// Bytes in double quotes, with all but printable ASCII escaped: safe to show on a terminal.
std::string quote(std::string_view bytes);

/// A message in a few characters: up to 32 bytes in quotes, a count such as 520B, or a type.
std::string summarize(const Message& message);

/// The same for whatever else a callback may be given.
inline std::string summarize(const std::exception_ptr& cause) {
    return describe(cause);
}
inline std::string summarize(const SocketAddress& address) {
    return address.toString();
}
inline std::string summarize() {
    return {};
}

/// For a trace: how a message begins, if it is too long for `summarize` to quote.
std::string excerptOf(const Message& message);

/// Only a message has an excerpt.
std::string excerptOf(const auto&... /*others*/) {
    return {};
}

[[noreturn]] void throwNotBytes(const Message& message);

/// The buffer in a message that has reached a socket. Throws UnsupportedOperationException.
inline ByteBuf& bytesToWrite(Message& message) {
    if (!message.is<ByteBuf>()) {
        throwNotBytes(message);
    }
    return message.as<ByteBuf>();
}

}  // namespace eddy::detail
