#pragma once

#include <cstddef>

#include <eddy/detail/socket.hpp>

namespace eddy::ch01 {

/// The echo server that everyone writes first. It returns after `clients` clients have left.
void runBlockingServer(detail::Socket listener, std::size_t clients);

}  // namespace eddy::ch01
