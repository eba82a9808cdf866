#pragma once

#include <eddy/detail/selector.hpp>
#include <eddy/socket_address.hpp>

namespace eddy::ch01 {

/// Listens on `address` and echoes to every client, from whichever loop runs `selector`.
/// Returns the address that it bound. Call it on the selector's thread.
SocketAddress startEchoServer(detail::Selector& selector, const SocketAddress& address);

}  // namespace eddy::ch01
