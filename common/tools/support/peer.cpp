#include "support/peer.hpp"

#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <stdexcept>

#include <eddy/detail/messages.hpp>
#include <eddy/errors.hpp>

namespace eddy::support {
namespace {

void require(int fd, short events, std::string_view what) {
    if (!waitFor(fd, events)) {
        throw std::runtime_error{"the peer gave up waiting to " + std::string{what}};
    }
}

void sendAtOnce(detail::Socket& socket, const SocketAddress& remote) {
    if (remote.family() != AF_UNIX) {
        socket.set(detail::kTcpNoDelay, 1);
    }
}

}  // namespace

SocketAddress loopback(std::uint16_t port) {
    return SocketAddress::resolve("127.0.0.1", port).front();
}

bool waitFor(int fd, short events, Duration limit) {
    const TimePoint deadline = now() + limit;
    pollfd entry{.fd = fd, .events = events};
    while (true) {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - now());
        const int ready = ::poll(&entry, 1, std::max(0, static_cast<int>(left.count())));
        if (ready >= 0) {
            return ready > 0;
        }
        if (errno != EINTR) {
            detail::throwErrno("poll");
        }
    }
}

Peer::Peer(const SocketAddress& server, int receiveBuffer)
    : socket_{detail::Socket::open(server.family())} {
    sendAtOnce(socket_, server);
    if (receiveBuffer > 0) {
        socket_.set(detail::kSoRcvBuf, receiveBuffer);
    }
    std::error_code error = socket_.startConnect(server);
    if (!error) {
        require(socket_.fd(), POLLOUT, "connect");
        error = socket_.takeError();
    }
    if (error) {
        throw std::system_error{error, "connect " + server.toString()};
    }
}

Peer Peer::acceptFrom(detail::Socket& listener) {
    while (true) {
        require(listener.fd(), POLLIN, "accept");
        if (auto accepted = listener.accept()) {
            sendAtOnce(accepted->socket, accepted->remote);
            return Peer{std::move(accepted->socket)};
        }
    }
}

void Peer::send(std::string_view bytes) {
    bytes.remove_prefix(socket_.write(bytes));
    while (!bytes.empty()) {
        require(socket_.fd(), POLLOUT, "send");
        bytes.remove_prefix(socket_.write(bytes));
    }
}

std::size_t Peer::sendUntilStalled(std::string_view chunk, std::size_t limit, Duration stall) {
    std::size_t sent = 0;
    while (sent < limit && waitFor(socket_.fd(), POLLOUT, stall)) {
        sent += socket_.write(chunk.substr(sent % chunk.size(), limit - sent));
    }
    return sent;
}

std::string Peer::receiveSome(std::size_t most) {
    std::string bytes(most, '\0');
    while (true) {
        require(socket_.fd(), POLLIN, "receive");
        const detail::ReadResult result = socket_.read(bytes);
        if (result.bytes > 0 || result.endOfStream) {
            bytes.resize(result.bytes);
            return bytes;
        }
    }
}

std::string Peer::receive(std::size_t size) {
    std::string bytes;
    while (bytes.size() < size) {
        const std::string more = receiveSome(std::min<std::size_t>(size - bytes.size(), 65536));
        if (more.empty()) {
            throw std::runtime_error{"the stream ended after " + std::to_string(bytes.size()) +
                                     " of " + std::to_string(size) + " bytes"};
        }
        bytes += more;
    }
    return bytes;
}

std::string Peer::receiveLine() {
    std::string line;
    while (!line.ends_with('\n')) {
        line += receive(1);
    }
    return line;
}

std::string Peer::receiveAll() {
    std::string bytes;
    for (std::string more = receiveSome(); !more.empty(); more = receiveSome()) {
        bytes += more;
    }
    return bytes;
}

std::string Peer::roundTrip(std::string_view bytes) {
    send(bytes);
    return receive(bytes.size());
}

bool Peer::hasInputWithin(Duration limit) const {
    return waitFor(socket_.fd(), POLLIN, limit);
}

void Peer::reset() {
    const linger atOnce{.l_onoff = 1, .l_linger = 0};
    if (::setsockopt(socket_.fd(), SOL_SOCKET, SO_LINGER, &atOnce, sizeof atOnce) < 0) {
        detail::throwErrno("setsockopt", "SO_LINGER");
    }
    close();
}

std::string pattern(std::size_t size, std::size_t offset) {
    // The period is a prime, so that no buffer size is a multiple of it.
    static const std::string kPeriod = [] {
        std::string period(65521, '\0');
        std::uint32_t state = 1;
        for (char& byte : period) {
            state = (state * 1664525U) + 1013904223U;
            byte = static_cast<char>(state >> 24U);
        }
        return period;
    }();
    std::string bytes;
    bytes.reserve(size);
    while (bytes.size() < size) {
        bytes.append(kPeriod, (offset + bytes.size()) % kPeriod.size(), size - bytes.size());
    }
    return bytes;
}

}  // namespace eddy::support
