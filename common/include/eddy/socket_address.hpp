#pragma once

#include <netinet/in.h>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace eddy {

/// A host name that could not be turned into an address.
class UnknownHostException : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An IPv4 or IPv6 address with a port. It is a plain value, for any thread.
class SocketAddress {
public:
    /// No address at all.
    SocketAddress() noexcept = default;
    SocketAddress(const sockaddr* address, socklen_t size) noexcept;

    /// Reads a numeric host, such as "127.0.0.1", "::1" or "[::1]". Anything else gives nothing.
    static std::optional<SocketAddress> parse(const std::string& host, std::uint16_t port);

    /// Every address of a host, best first. Throws UnknownHostException.
    /// A name can block for seconds, so never call this on an event loop.
    static std::vector<SocketAddress> resolve(const std::string& host, std::uint16_t port);

    /// AF_INET, AF_INET6, or AF_UNSPEC for no address.
    int family() const noexcept { return storage_.sin6_family; }
    std::string host() const;
    std::uint16_t port() const noexcept { return ntohs(storage_.sin6_port); }

    /// "127.0.0.1:7000" or "[::1]:7000".
    std::string toString() const;

    const sockaddr* data() const noexcept { return reinterpret_cast<const sockaddr*>(&storage_); }
    socklen_t size() const noexcept;

    bool operator==(const SocketAddress& other) const noexcept;

private:
    // The larger of the two forms. Both start with the family and the port.
    sockaddr_in6 storage_{};
};

}  // namespace eddy
