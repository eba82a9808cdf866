#pragma once

#include <string>
#include <string_view>

#include <eddy/detail/socket.hpp>

namespace eddy::ch00 {

/// One line that greets `name`.
std::string greeting(std::string_view name);

/// Sends that line. Returns whether the socket took all of it.
bool greet(detail::Socket& socket, std::string_view name);

}  // namespace eddy::ch00
