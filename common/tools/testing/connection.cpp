#include "testing/connection.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>

#include <system_error>
#include <utility>

#include <eddy/errors.hpp>

namespace eddy::testing {
namespace {

std::size_t unreadBytes(int fd) {
    int unread = 0;
    if (::ioctl(fd, FIONREAD, &unread) < 0) {
        detail::throwErrno("ioctl");
    }
    return static_cast<std::size_t>(unread);
}

}  // namespace

Connection Connection::open() {
    detail::Socket listener = detail::Socket::listeningOn(support::loopback());
    support::Peer peer{listener.localAddress()};
    return {std::move(support::Peer::acceptFrom(listener).socket()), std::move(peer)};
}

void Connection::arrive(std::string_view bytes) {
    const std::size_t before = unreadBytes(ours.fd());
    peer.send(bytes);
    awaitUnread(ours.fd(), before + bytes.size());
}

void awaitUnread(int fd, std::size_t size) {
    support::waitUntil("the bytes had arrived", [=] { return unreadBytes(fd) >= size; });
}

void awaitBacklog(int fd, std::size_t count) {
    support::waitUntil("the connections were in the backlog", [=] {
        tcp_info info{};
        socklen_t size = sizeof info;
        ::getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &size);
        return info.tcpi_unacked >= count;  // for a listener, this field is the queue's length
    });
}

bool hasIpv6() {
    try {
        return detail::Socket::listeningOn(*SocketAddress::parse("::1", 0)).isOpen();
    } catch (const std::system_error&) {
        return false;
    }
}

}  // namespace eddy::testing
