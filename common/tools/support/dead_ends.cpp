#include "support/dead_ends.hpp"

#include <poll.h>

namespace eddy::support {
namespace {

detail::Socket listenerWithRoomForOne() {
    detail::Socket socket = detail::Socket::open(AF_INET);
    socket.bind(loopback());
    socket.listen(0);  // Linux holds one connection more than the backlog
    return socket;
}

}  // namespace

BlackHole::BlackHole() : listener_{listenerWithRoomForOne()}, filler_{address()} {
    waitFor(listener_.fd(), POLLIN);
}

Peer BlackHole::letOneIn() {
    Peer::acceptFrom(listener_);  // the filler
    return Peer::acceptFrom(listener_);
}

}  // namespace eddy::support
