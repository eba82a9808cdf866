#pragma once

#include <netinet/in.h>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace eddy {

/// A host name that could not be turned into an address.
class UnknownHostException : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An IPv4 or IPv6 address with a port, or the path of a Unix domain socket. It is a plain value,
/// for any thread.
class SocketAddress {
public:
    /// No address at all.
    SocketAddress() noexcept = default;
    SocketAddress(const sockaddr* address, socklen_t size) noexcept;

    constexpr SocketAddress(const SocketAddress& other) noexcept : storage_{other.storage_} {
        if (storage_.sin6_family == AF_UNIX) {
            sharePath();
        }
    }

    constexpr SocketAddress& operator=(const SocketAddress& other) noexcept {
        SocketAddress copy{other};
        std::swap(storage_, copy.storage_);
        return *this;
    }

    constexpr ~SocketAddress() {
        if (storage_.sin6_family == AF_UNIX) {
            releasePath();
        }
    }

    /// A Unix domain socket, which either bootstrap takes in place of a host and a port. A path
    /// that starts with `@` is a name in Linux's abstract namespace, and has no file.
    ///
    /// A channel that binds to a path makes the file, and removes it when it closes. It replaces a
    /// socket's file that a dead process has left, but never one in use, nor any other kind of
    /// file.
    ///
    /// Throws std::invalid_argument if the path is empty, holds a NUL, or is over 107 bytes.
    static SocketAddress unixDomain(std::string_view path);

    /// Reads a numeric host, such as "127.0.0.1", "::1" or "[::1]". Anything else gives nothing.
    static std::optional<SocketAddress> parse(const std::string& host, std::uint16_t port);

    /// Every address of a host, best first. Throws UnknownHostException.
    /// A name can block for seconds, so never call this on an event loop.
    static std::vector<SocketAddress> resolve(const std::string& host, std::uint16_t port);

    /// AF_INET, AF_INET6, AF_UNIX, or AF_UNSPEC for no address.
    int family() const noexcept { return storage_.sin6_family; }

    /// For a Unix domain socket, these are empty and 0.
    std::string host() const;
    std::uint16_t port() const noexcept { return ntohs(storage_.sin6_port); }

    /// What `unixDomain` was given. It is empty for an IP address, and for a Unix domain socket
    /// with no name, which most clients are.
    std::string path() const;

    /// "127.0.0.1:7000", "[::1]:7000", "unix:/run/app.sock" or "unix:(unnamed)".
    std::string toString() const;

    const sockaddr* data() const noexcept;
    socklen_t size() const noexcept;

    bool operator==(const SocketAddress& other) const noexcept;

private:
    struct Path;

    /// Null unless it is a Unix domain socket with a name.
    Path* sharedPath() const noexcept;
    void keepPath(const sockaddr* address, socklen_t size);
    void sharePath() const noexcept;
    void releasePath() const noexcept;

    // The larger of the two IP forms, which both start with the family and the port. A path is four
    // times as large, and every connection has two addresses, so this holds only a pointer to one.
    sockaddr_in6 storage_{};
};

}  // namespace eddy
