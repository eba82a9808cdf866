#pragma once

#include <eddy/server_channel.hpp>

namespace eddy {

/// A TCP connection on a NioEventLoop. A bootstrap makes it.
class NioSocketChannel final : public Channel {
public:
    explicit NioSocketChannel(detail::AcceptedSocket accepted = {});

    /// For the library, which has a kind of transport that starts with no socket.
    template <std::derived_from<detail::Transport> Kind>
    explicit NioSocketChannel(std::in_place_type_t<Kind> kind) : Channel{kind} {}
};

/// A listening TCP socket on a NioEventLoop, whose children are NioSocketChannels.
class NioServerSocketChannel final : public ServerChannel {
public:
    NioServerSocketChannel();
};

}  // namespace eddy
