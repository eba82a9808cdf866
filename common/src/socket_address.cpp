// Hosts, and an address as text. Where a path is kept is in socket_address_path.cpp.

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
    if (size >= sizeof address->sa_family && address->sa_family == AF_UNIX) {
        keepPath(address, size);
    } else {
        std::memcpy(&storage_, address, std::min<std::size_t>(size, sizeof storage_));
    }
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
    if (family() == AF_UNIX) {
        return {};  // getnameinfo would give this machine's name
    }
    std::array<char, NI_MAXHOST> text{};
    const int error =
        ::getnameinfo(data(), size(), text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
    return error == 0 ? text.data() : "";
}

std::string SocketAddress::toString() const {
    if (family() == AF_UNSPEC) {
        return "(no address)";
    }
    if (family() == AF_UNIX) {
        // A peer chooses its own name, and this text may go to a terminal.
        std::string name = path();
        std::ranges::replace_if(name, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
        return "unix:" + (name.empty() ? "(unnamed)" : name);
    }
    return (family() == AF_INET6 ? "[" + host() + "]" : host()) + ":" + std::to_string(port());
}

bool SocketAddress::operator==(const SocketAddress& other) const noexcept {
    return size() == other.size() && std::memcmp(data(), other.data(), size()) == 0;
}

}  // namespace eddy
