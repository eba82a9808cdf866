// The path of a Unix domain socket, which an address keeps outside itself.

#include <sys/un.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstring>

#include <eddy/detail/messages.hpp>
#include <eddy/socket_address.hpp>

namespace eddy {
namespace {

constexpr std::size_t kPathOffset = offsetof(sockaddr_un, sun_path);

// One byte goes to a NUL: after a file's path, or before an abstract name.
constexpr std::size_t kLongestPath = sizeof(sockaddr_un::sun_path) - 1;

}  // namespace

/// It never changes, so copies of an address share it, as do a listener and all of its children.
struct SocketAddress::Path {
    sockaddr_un address{};
    std::size_t length = 0;  // of `sun_path`, without the NUL that ends a file's path
    std::atomic<std::size_t> owners = 1;

    bool isAbstract() const noexcept { return address.sun_path[0] == '\0'; }
};

SocketAddress SocketAddress::unixDomain(std::string_view path) {
    const auto refuse = [path](const std::string& why) {
        throw std::invalid_argument{detail::quote(path) +
                                    " cannot name a Unix domain socket: " + why};
    };
    const bool isAbstract = path.starts_with('@');
    const std::string_view name = path.substr(isAbstract ? 1 : 0);
    if (name.empty()) {
        refuse("the name is empty");
    }
    if (name.find('\0') != std::string_view::npos) {
        refuse("it holds a NUL");
    }
    if (name.size() > kLongestPath) {
        refuse("it has " + std::to_string(name.size()) + " bytes, and the most is " +
               std::to_string(kLongestPath));
    }
    sockaddr_un address{.sun_family = AF_UNIX};
    std::ranges::copy(name, &address.sun_path[isAbstract ? 1 : 0]);
    return {reinterpret_cast<const sockaddr*>(&address),
            static_cast<socklen_t>(kPathOffset + path.size())};
}

void SocketAddress::keepPath(const sockaddr* address, socklen_t size) {
    storage_.sin6_family = AF_UNIX;
    if (size <= kPathOffset) {
        return;  // unnamed
    }
    auto* path = new Path;
    const std::size_t given = std::min<std::size_t>(size, sizeof path->address);
    std::memcpy(&path->address, address, given);
    // Every byte of an abstract name counts. A file's path may come with a NUL, or padded with
    // them.
    path->length = path->isAbstract() ? given - kPathOffset
                                      : ::strnlen(path->address.sun_path, given - kPathOffset);
    const void* pointer = path;
    std::memcpy(&storage_.sin6_addr, static_cast<const void*>(&pointer), sizeof pointer);
}

SocketAddress::Path* SocketAddress::sharedPath() const noexcept {
    void* pointer = nullptr;
    if (family() == AF_UNIX) {
        std::memcpy(static_cast<void*>(&pointer), &storage_.sin6_addr, sizeof pointer);
    }
    return static_cast<Path*>(pointer);
}

void SocketAddress::sharePath() const noexcept {
    if (Path* path = sharedPath()) {
        path->owners.fetch_add(1, std::memory_order_relaxed);
    }
}

// Not inlined: the compiler cannot follow the count, and would warn of a use after this delete.
[[gnu::noinline]] void SocketAddress::releasePath() const noexcept {
    Path* path = sharedPath();
    if (path != nullptr && path->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) {
        delete path;
    }
}

std::string SocketAddress::path() const {
    const Path* path = sharedPath();
    if (path == nullptr) {
        return {};
    }
    std::string text{path->address.sun_path, path->length};
    if (path->isAbstract()) {
        text.front() = '@';
    }
    return text;
}

const sockaddr* SocketAddress::data() const noexcept {
    if (const Path* path = sharedPath()) {
        return reinterpret_cast<const sockaddr*>(&path->address);
    }
    return reinterpret_cast<const sockaddr*>(&storage_);
}

socklen_t SocketAddress::size() const noexcept {
    if (family() == AF_UNIX) {
        const Path* path = sharedPath();
        return static_cast<socklen_t>(kPathOffset + (path != nullptr ? path->length : 0));
    }
    return family() == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
}

}  // namespace eddy
