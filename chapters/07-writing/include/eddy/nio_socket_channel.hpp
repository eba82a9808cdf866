#pragma once

#include <eddy/server_channel.hpp>

namespace eddy {

/// A TCP connection on a NioEventLoop. A bootstrap makes it.
class NioSocketChannel final : public Channel {
public:
    /// With no socket, it is a client channel that has yet to connect.
    explicit NioSocketChannel(detail::AcceptedSocket accepted = {});
};

/// A listening TCP socket on a NioEventLoop, whose children are NioSocketChannels.
class NioServerSocketChannel final : public ServerChannel {
public:
    NioServerSocketChannel();
};

}  // namespace eddy
