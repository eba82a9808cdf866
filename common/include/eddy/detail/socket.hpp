#pragma once

#include <sys/socket.h>
#include <sys/uio.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>

#include <eddy/detail/file_descriptor.hpp>
#include <eddy/socket_address.hpp>

namespace eddy::detail {

/// What a read found. No bytes and no end of stream means "nothing yet".
struct ReadResult {
    std::size_t bytes = 0;
    bool endOfStream = false;
};

/// An option for setsockopt(2) that holds an int, or is kSoLinger.
struct SocketOption {
    int level;
    int number;
    std::string_view name;
};

struct AcceptedSocket;

/// A non-blocking stream socket, TCP or Unix domain. "Not now" and end of stream are values; every
/// other failure throws std::system_error, naming the call.
class Socket {
public:
    Socket() noexcept = default;
    explicit Socket(FileDescriptor descriptor) noexcept : descriptor_{std::move(descriptor)} {}

    static Socket open(int family);

    /// A socket that listens on `address`, with the usual options.
    static Socket listeningOn(const SocketAddress& address);

    int fd() const noexcept { return descriptor_.number(); }
    bool isOpen() const noexcept { return descriptor_.isOpen(); }
    void close() noexcept { descriptor_.close(); }

    void bind(const SocketAddress& address);
    void listen(int backlog);

    /// The next waiting connection, if there is one.
    std::optional<AcceptedSocket> accept();

    /// Starts to connect. The socket turns writable when that ends, one way or the other.
    /// EAGAIN from a Unix domain socket means that the listener's queue is full, and nothing
    /// started.
    std::error_code startConnect(const SocketAddress& address) noexcept;

    /// The error that the socket has stored, if any. Reading it clears it.
    std::error_code takeError();

    /// `buffer` must not be empty: a read into nothing looks just like end of stream.
    ReadResult read(std::span<char> buffer);

    /// How many bytes the kernel took, which may be fewer than offered, or none.
    std::size_t write(std::string_view bytes);
    std::size_t write(std::span<iovec> pieces);

    void shutdownOutput();

    /// Makes `close` send a reset, and drop whatever the kernel has not sent yet.
    void resetOnClose() noexcept;

    /// How many bytes have arrived and wait to be read. None, if the kernel will not say.
    std::size_t unreadBytes() const noexcept;

    /// These throw std::invalid_argument for one of TCP's options on a Unix domain socket.
    void set(const SocketOption& option, int value);
    int get(const SocketOption& option) const;

    SocketAddress localAddress() const;
    SocketAddress remoteAddress() const;

private:
    FileDescriptor descriptor_;
};

struct AcceptedSocket {
    Socket socket;
    SocketAddress remote;
    SocketAddress local;  // `accept` leaves it empty, since it would take another system call
};

inline constexpr SocketOption kSoReuseAddr{SOL_SOCKET, SO_REUSEADDR, "SO_REUSEADDR"};
inline constexpr SocketOption kSoKeepAlive{SOL_SOCKET, SO_KEEPALIVE, "SO_KEEPALIVE"};
inline constexpr SocketOption kSoSndBuf{SOL_SOCKET, SO_SNDBUF, "SO_SNDBUF"};
inline constexpr SocketOption kSoRcvBuf{SOL_SOCKET, SO_RCVBUF, "SO_RCVBUF"};
extern const SocketOption kTcpNoDelay;

/// Its value is a number of seconds, or -1 for off.
inline constexpr SocketOption kSoLinger{SOL_SOCKET, SO_LINGER, "SO_LINGER"};

}  // namespace eddy::detail
