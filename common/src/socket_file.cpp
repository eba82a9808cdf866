#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include <eddy/detail/socket_file.hpp>

namespace eddy::detail {
namespace {

bool namesAFile(const SocketAddress& address) {
    // Not by its `@`: a path that the caller has built from a sockaddr_un may start with one.
    return !address.path().empty() &&
           reinterpret_cast<const sockaddr_un*>(address.data())->sun_path[0] != '\0';
}

/// Asks with a datagram socket, which a stream socket turns away with EPROTOTYPE. So a live server
/// sees no connection, and one that has bound but is not listening yet counts as alive.
bool nothingIsBoundTo(const SocketAddress& address) {
    const FileDescriptor probe =
        FileDescriptor::from("socket", ::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    return ::connect(probe.number(), address.data(), address.size()) < 0 && errno == ECONNREFUSED;
}

}  // namespace

SocketFile SocketFile::bind(Socket& socket, const SocketAddress& address) {
    if (!namesAFile(address)) {
        socket.bind(address);
        return {};
    }
    // Absolute, since the working folder may change before the file is removed.
    std::string path = std::filesystem::absolute(address.path()).string();
    if (identify(path) && nothingIsBoundTo(address)) {
        ::unlink(path.c_str());  // if that fails, so does the bind
    }
    socket.bind(address);
    return SocketFile{std::move(path)};
}

SocketFile::SocketFile(std::string path) noexcept
    : path_{std::move(path)}, identity_{identify(path_)} {}

SocketFile& SocketFile::operator=(SocketFile&& other) noexcept {
    if (this != &other) {
        remove();
        path_ = std::move(other.path_);
        identity_ = std::exchange(other.identity_, std::nullopt);
    }
    return *this;
}

void SocketFile::remove() noexcept {
    // A server's successor may have removed our file and bound the path, to take over with no gap.
    if (identity_ && identify(path_) == identity_) {
        ::unlink(path_.c_str());
    }
    identity_.reset();
}

auto SocketFile::identify(const std::string& path) noexcept -> std::optional<Identity> {
    struct stat status{};
    if (::lstat(path.c_str(), &status) < 0 || !S_ISSOCK(status.st_mode)) {
        return std::nullopt;
    }
    return Identity{status.st_dev, status.st_ino};
}

}  // namespace eddy::detail
