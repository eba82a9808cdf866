#pragma once

#include <iostream>

#include "support/peer.hpp"

namespace eddy::bench {

/// The first line of every server, as `make serve` has it.
inline void announce(const SocketAddress& address) {
    std::cout << "listening on " << address.toString() << '\n' << std::flush;
}

/// A descriptor that listens on a free port, with the same options for every peer.
inline int openListener() {
    static const detail::Socket listener = detail::Socket::listeningOn(support::loopback());
    announce(listener.localAddress());
    return listener.fd();
}

}  // namespace eddy::bench
