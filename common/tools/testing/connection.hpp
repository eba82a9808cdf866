#pragma once

#include <cstddef>
#include <string_view>

#include <eddy/detail/socket.hpp>

#include "support/peer.hpp"

namespace eddy::testing {

/// Both ends of a loopback connection: a bare socket for the code under test, and its peer.
struct Connection {
    static Connection open();

    /// The peer sends `bytes`. It returns once all of them wait at our end.
    void arrive(std::string_view bytes);

    detail::Socket ours;
    support::Peer peer;
};

/// Waits until `fd` has `size` bytes that nobody has read.
void awaitUnread(int fd, std::size_t size);

/// Waits until `count` connections wait to be accepted on the listening socket `fd`.
void awaitBacklog(int fd, std::size_t count);

/// Whether this machine has the IPv6 loopback address. Containers often do not.
bool hasIpv6();

}  // namespace eddy::testing
