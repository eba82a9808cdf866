#pragma once

#include <string>
#include <vector>

#include "support/peer.hpp"

namespace eddy::ch12 {

/// A request as a client library would send it.
std::string encode(const std::vector<std::string>& words);

/// A client that blocks, for the demo and the tests.
class RedisPeer {
public:
    explicit RedisPeer(const SocketAddress& server) : peer_{server} {}

    /// Sends one request, and returns its reply.
    std::string call(const std::vector<std::string>& words);

    /// The next whole reply, byte for byte.
    std::string reply();

    /// The next line, such as the header of an array whose elements are to be read one by one.
    std::string line();

    support::Peer& peer() noexcept { return peer_; }

private:
    std::string take(std::size_t size);
    void receiveMore();

    support::Peer peer_;
    std::string unread_;
};

}  // namespace eddy::ch12
