#include "blocking_server.hpp"

#include <fcntl.h>

#include <array>

#include <eddy/errors.hpp>

namespace eddy::ch01 {
namespace {

void echoUntilClosed(int client) {
    std::array<char, 4096> buffer{};
    while (true) {
        const ssize_t size = ::recv(client, buffer.data(), buffer.size(), 0);  // sleeps here
        if (size <= 0) {
            return;
        }
        ::send(client, buffer.data(), static_cast<std::size_t>(size), MSG_NOSIGNAL);
    }
}

}  // namespace

void runBlockingServer(detail::Socket listener, std::size_t clients) {
    if (::fcntl(listener.fd(), F_SETFL, 0) < 0) {  // clears O_NONBLOCK
        detail::throwErrno("fcntl");
    }
    for (std::size_t served = 0; served < clients; ++served) {
        const auto client =
            detail::FileDescriptor::from("accept", ::accept(listener.fd(), nullptr, nullptr));
        echoUntilClosed(client.number());
    }
}

}  // namespace eddy::ch01
