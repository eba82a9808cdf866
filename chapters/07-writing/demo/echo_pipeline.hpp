#pragma once

#include <eddy/nio_socket_channel.hpp>

#include "demo_server.hpp"

namespace eddy::ch07 {

/// A server on the final channels.
using Server = ch05::DemoServer<NioServerSocketChannel>;

/// An echo that no client can overfill, and that still replies to one which has ended its stream.
void addEcho(Channel& child);

}  // namespace eddy::ch07
