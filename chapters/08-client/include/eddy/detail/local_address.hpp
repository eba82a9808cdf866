#pragma once

#include <eddy/connect_options.hpp>
#include <eddy/detail/socket_file.hpp>

namespace eddy::detail {

/// How `Bootstrap::localAddress` reaches a transport.
inline constexpr ChannelOption<SocketAddress> kLocalAddress{"kLocalAddress"};

/// Binds a socket that is about to connect to `target`. With no `local`, the kernel will choose.
SocketFile bindLocal(Socket& socket, const SocketAddress& local, const SocketAddress& target);

}  // namespace eddy::detail
