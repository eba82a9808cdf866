#pragma once

#include "support/peer.hpp"

// Loopback addresses to which a connect cannot succeed.
namespace eddy::support {

/// A listener whose backlog is full. The kernel ignores further connects, so they hang, just as
/// they would on the way to a host that is down.
class BlackHole {
public:
    BlackHole();
    SocketAddress address() const { return listener_.localAddress(); }

    /// Makes room, so that a hanging connect gets through at its next try, and returns that one.
    Peer letOneIn();

private:
    detail::Socket listener_;
    Peer filler_;
};

/// A port on which nobody listens, and on which nobody else can start to while this lives.
class ClosedPort {
public:
    ClosedPort() { socket_.bind(loopback()); }
    SocketAddress address() const { return socket_.localAddress(); }

private:
    detail::Socket socket_ = detail::Socket::open(AF_INET);
};

}  // namespace eddy::support
