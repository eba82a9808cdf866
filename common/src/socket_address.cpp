#include <netdb.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include <eddy/socket_address.hpp>

namespace eddy {
namespace {

struct Lookup {
    int error = 0;
    std::vector<SocketAddress> addresses;
};

Lookup lookUp(std::string host, std::uint16_t port, int flags) {
    if (host.find('\0') != std::string::npos) {
        return {.error = EAI_NONAME};  // C would see only the part before it
    }
    if (host.starts_with('[') && host.ends_with(']')) {
        host = host.substr(1, host.size() - 2);
    }
    const addrinfo hints{.ai_flags = flags | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* first = nullptr;
    Lookup lookup{.error =
                      ::getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &first)};
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner{first, ::freeaddrinfo};
    for (const addrinfo* entry = first; entry != nullptr; entry = entry->ai_next) {
        lookup.addresses.emplace_back(entry->ai_addr, entry->ai_addrlen);
    }
    return lookup;
}

}  // namespace

SocketAddress::SocketAddress(const sockaddr* address, socklen_t size) noexcept {
    std::memcpy(&storage_, address, std::min<std::size_t>(size, sizeof storage_));
}

std::optional<SocketAddress> SocketAddress::parse(const std::string& host, std::uint16_t port) {
    const Lookup lookup = lookUp(host, port, AI_NUMERICHOST);
    return lookup.error == 0 ? std::optional{lookup.addresses.front()} : std::nullopt;
}

std::vector<SocketAddress> SocketAddress::resolve(const std::string& host, std::uint16_t port) {
    Lookup lookup = lookUp(host, port, 0);
    if (lookup.error != 0) {
        throw UnknownHostException{"cannot resolve \"" + host +
                                   "\": " + ::gai_strerror(lookup.error)};
    }
    return std::move(lookup.addresses);
}

std::string SocketAddress::host() const {
    std::array<char, NI_MAXHOST> text{};
    const int error =
        ::getnameinfo(data(), size(), text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
    return error == 0 ? text.data() : "";
}

std::string SocketAddress::toString() const {
    if (family() == AF_UNSPEC) {
        return "(no address)";
    }
    return (family() == AF_INET6 ? "[" + host() + "]" : host()) + ":" + std::to_string(port());
}

socklen_t SocketAddress::size() const noexcept {
    return family() == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
}

bool SocketAddress::operator==(const SocketAddress& other) const noexcept {
    return std::memcmp(data(), other.data(), size()) == 0;
}

}  // namespace eddy
