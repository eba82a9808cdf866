#pragma once

#include <optional>

#include <eddy/detail/socket.hpp>

namespace eddy::judge {

/// How many bytes the other end of a loopback connection has written that `ours` has not read.
/// It is nothing if the kernel will not say, as in some sandboxes.
std::optional<std::size_t> bytesOnTheirWayTo(const detail::Socket& ours);

}  // namespace eddy::judge
