#include <netinet/tcp.h>
#include <sys/ioctl.h>

#include <cassert>
#include <cerrno>
#include <stdexcept>
#include <string>

#include <eddy/detail/socket.hpp>
#include <eddy/errors.hpp>

namespace eddy::detail {
namespace {

constexpr int kSocketFlags = SOCK_NONBLOCK | SOCK_CLOEXEC;

/// After either error the socket is as it was, and a level-triggered epoll will report it again.
bool shouldTryLater() noexcept {
    return errno == EAGAIN || errno == EINTR;
}

std::size_t bytesMoved(std::string_view call, ssize_t result) {
    if (result < 0 && !shouldTryLater()) {
        throwErrno(call);
    }
    return result < 0 ? 0 : static_cast<std::size_t>(result);
}

[[noreturn]] void throwOptionError(std::string_view call, const SocketOption& option) {
    if (errno == EOPNOTSUPP) {
        throw std::invalid_argument{std::string{option.name} +
                                    " does not apply to a Unix domain socket"};
    }
    throwErrno(call, option.name);
}

template <typename Value>
void setSocketOption(int fd, const SocketOption& option, const Value& value) {
    if (::setsockopt(fd, option.level, option.number, &value, sizeof value) < 0) {
        throwOptionError("setsockopt", option);
    }
}

template <typename Value>
Value getSocketOption(int fd, const SocketOption& option) {
    Value value{};
    socklen_t size = sizeof value;
    if (::getsockopt(fd, option.level, option.number, &value, &size) < 0) {
        throwOptionError("getsockopt", option);
    }
    return value;
}

/// Room for the kernel to write an address of any family.
struct AddressRoom {
    sockaddr_storage storage;
    socklen_t size = sizeof storage;

    sockaddr* data() noexcept { return reinterpret_cast<sockaddr*>(&storage); }
    SocketAddress address() noexcept { return {data(), size}; }
};

}  // namespace

const SocketOption kTcpNoDelay{IPPROTO_TCP, TCP_NODELAY, "TCP_NODELAY"};

Socket Socket::open(int family) {
    return Socket{FileDescriptor::from("socket", ::socket(family, SOCK_STREAM | kSocketFlags, 0))};
}

Socket Socket::listeningOn(const SocketAddress& address) {
    Socket socket = open(address.family());
    socket.set(kSoReuseAddr, 1);
    if (address.family() != AF_UNIX) {
        socket.set(kTcpNoDelay, 1);  // accepted sockets inherit it
    }
    socket.bind(address);
    socket.listen(SOMAXCONN);
    return socket;
}

void Socket::bind(const SocketAddress& address) {
    const std::string text = address.toString();  // made first, since it could change errno
    if (::bind(fd(), address.data(), address.size()) < 0) {
        throwErrno("bind", text);
    }
}

void Socket::listen(int backlog) {
    const std::string text = localAddress().toString();
    if (::listen(fd(), backlog) < 0) {
        throwErrno("listen", text);
    }
}

std::optional<AcceptedSocket> Socket::accept() {
    AddressRoom remote;
    const int result = ::accept4(fd(), remote.data(), &remote.size, kSocketFlags);
    if (result < 0 && shouldTryLater()) {
        return std::nullopt;
    }
    return AcceptedSocket{Socket{FileDescriptor::from("accept4", result)}, remote.address()};
}

std::error_code Socket::startConnect(const SocketAddress& address) noexcept {
    const bool underWay = ::connect(fd(), address.data(), address.size()) == 0 ||
                          errno == EINPROGRESS || errno == EINTR;
    return {underWay ? 0 : errno, std::system_category()};
}

std::error_code Socket::takeError() {
    return {get({SOL_SOCKET, SO_ERROR, "SO_ERROR"}), std::system_category()};
}

ReadResult Socket::read(std::span<char> buffer) {
    assert(!buffer.empty());
    const ssize_t result = ::recv(fd(), buffer.data(), buffer.size(), 0);
    return {.bytes = bytesMoved("recv", result), .endOfStream = result == 0};
}

// Without MSG_NOSIGNAL, a write to a peer that has gone raises SIGPIPE and kills the process.
std::size_t Socket::write(std::string_view bytes) {
    return bytesMoved("send", ::send(fd(), bytes.data(), bytes.size(), MSG_NOSIGNAL));
}

std::size_t Socket::write(std::span<iovec> pieces) {
    if (pieces.size() == 1) {  // the usual case, and the cheaper call
        return write({static_cast<const char*>(pieces[0].iov_base), pieces[0].iov_len});
    }
    const msghdr message{.msg_iov = pieces.data(), .msg_iovlen = pieces.size()};
    return bytesMoved("sendmsg", ::sendmsg(fd(), &message, MSG_NOSIGNAL));
}

void Socket::shutdownOutput() {
    if (::shutdown(fd(), SHUT_WR) < 0) {
        throwErrno("shutdown");
    }
}

void Socket::resetOnClose() noexcept {
    const linger noTimeAtAll{.l_onoff = 1, .l_linger = 0};
    ::setsockopt(fd(), SOL_SOCKET, SO_LINGER, &noTimeAtAll, sizeof noTimeAtAll);
}

std::size_t Socket::unreadBytes() const noexcept {
    int count = 0;
    return ::ioctl(fd(), FIONREAD, &count) < 0 ? 0 : static_cast<std::size_t>(count);
}

void Socket::set(const SocketOption& option, int value) {
    if (&option == &kSoLinger) {
        setSocketOption(fd(), option,
                        value < 0 ? linger{} : linger{.l_onoff = 1, .l_linger = value});
    } else {
        setSocketOption(fd(), option, value);
    }
}

int Socket::get(const SocketOption& option) const {
    if (&option == &kSoLinger) {
        const auto value = getSocketOption<linger>(fd(), option);
        return value.l_onoff != 0 ? value.l_linger : -1;
    }
    return getSocketOption<int>(fd(), option);
}

SocketAddress Socket::localAddress() const {
    AddressRoom local;
    if (::getsockname(fd(), local.data(), &local.size) < 0) {
        throwErrno("getsockname");
    }
    return local.address();
}

SocketAddress Socket::remoteAddress() const {
    AddressRoom remote;
    if (::getpeername(fd(), remote.data(), &remote.size) < 0) {
        throwErrno("getpeername");
    }
    return remote.address();
}

}  // namespace eddy::detail
