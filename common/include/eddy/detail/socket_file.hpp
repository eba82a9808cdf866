#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <utility>

#include <eddy/detail/socket.hpp>

namespace eddy::detail {

/// The file that binding a Unix domain socket makes. The kernel never removes it, so this does, and
/// should go before the socket closes. For any other address it is empty.
class SocketFile {
public:
    SocketFile() noexcept = default;

    /// Binds `socket`, first removing a socket's file that nothing is bound to any more.
    static SocketFile bind(Socket& socket, const SocketAddress& address);

    SocketFile(SocketFile&& other) noexcept { *this = std::move(other); }
    SocketFile& operator=(SocketFile&& other) noexcept;
    ~SocketFile() { remove(); }

    /// Does nothing if another file has taken its place.
    void remove() noexcept;

private:
    struct Identity {
        dev_t device;
        ino_t inode;

        bool operator==(const Identity&) const = default;
    };

    /// Nothing, unless `path` is itself a socket's file.
    static std::optional<Identity> identify(const std::string& path) noexcept;

    explicit SocketFile(std::string path) noexcept;

    std::string path_;
    std::optional<Identity> identity_;
};

}  // namespace eddy::detail
