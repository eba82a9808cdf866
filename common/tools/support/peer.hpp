#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <eddy/detail/socket.hpp>

#include "support/deadline.hpp"

namespace eddy::support {

/// 127.0.0.1. With port 0, the kernel picks a free port at bind.
SocketAddress loopback(std::uint16_t port = 0);

/// Waits for poll(2) `events` on a descriptor, and says whether they came in time.
bool waitFor(int fd, short events, Duration limit = kPatience);

/// The other end of a connection, for demos and tests: no event loop, just calls that block.
/// Every wait throws when patience runs out. One thread may send while another receives.
class Peer {
public:
    /// Connects. A small `receiveBuffer` makes the server feel a slow reader sooner.
    explicit Peer(const SocketAddress& server, int receiveBuffer = 0);

    /// Waits for the next connection to `listener`.
    static Peer acceptFrom(detail::Socket& listener);

    void send(std::string_view bytes);

    /// Sends as much as the server will take, up to `limit` bytes of `chunk` repeated, and stops
    /// once it has taken nothing for `stall`. Returns the number of bytes sent.
    std::size_t sendUntilStalled(std::string_view chunk, std::size_t limit, Duration stall);

    /// Exactly `size` bytes. Throws if the stream ends first.
    std::string receive(std::size_t size);

    /// Between 1 and `most` bytes, or none at the end of the stream.
    std::string receiveSome(std::size_t most = 65536);

    /// One line, with its "\n".
    std::string receiveLine();

    /// Everything up to the end of the stream.
    std::string receiveAll();

    /// Sends `bytes` and receives as many back.
    std::string roundTrip(std::string_view bytes);

    /// Whether bytes, or the end of the stream, arrive within `limit`.
    bool hasInputWithin(Duration limit) const;

    void shutdownOutput() { socket_.shutdownOutput(); }
    void close() noexcept { socket_.close(); }

    /// Closes with a reset (RST) in place of an orderly end of stream.
    void reset();

    detail::Socket& socket() noexcept { return socket_; }

private:
    explicit Peer(detail::Socket socket) noexcept : socket_{std::move(socket)} {}

    detail::Socket socket_;
};

/// `size` bytes, from position `offset`, of a stream that shows any loss, repeat or swap.
std::string pattern(std::size_t size, std::size_t offset = 0);

}  // namespace eddy::support
