#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <eddy/event_executor.hpp>
#include <eddy/socket_address.hpp>

namespace eddy::detail {

using Addresses = std::vector<SocketAddress>;

/// Looks a name up on another thread, since getaddrinfo(3) can only block. The future's listeners
/// run on `loop`, and cancelling it withdraws a look-up that has not begun. Any thread.
///
/// Up to 16 look-ups run at once, on threads that end when there is nothing left to do.
Future<Addresses> resolveInBackground(EventExecutor& loop, std::string host, std::uint16_t port);

}  // namespace eddy::detail
