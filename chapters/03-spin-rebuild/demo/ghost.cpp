#include "ghost.hpp"

#include <poll.h>
#include <unistd.h>

namespace eddy::ch03 {
namespace {

using namespace detail;

class Nobody final : public Selectable {
    void closeNow() override {}
};

}  // namespace

Ghost::Ghost()
    : listener_{Socket::listeningOn(support::loopback())},
      client_{listener_.localAddress()},
      socket_{std::move(support::Peer::acceptFrom(listener_).socket())} {
    client_.send("boo");  // nobody reads it, so the socket stays ready
    support::waitFor(socket_.fd(), POLLIN);
}

void Ghost::haunt(Selector& selector) {
    SelectionKey key = selector.registerKey(socket_.fd(), std::make_shared<Nobody>());
    key.setInterestOps(Ops::Read);
    duplicate_ = FileDescriptor::from("dup", ::dup(socket_.fd()));  // a fork would do as well
    socket_.close();  // the mistake: closing before cancelling
    key.cancel();     // too late: the number no longer leads epoll to the socket
}

}  // namespace eddy::ch03
