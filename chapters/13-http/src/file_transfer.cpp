#include <sys/sendfile.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include <eddy/detail/file_transfer.hpp>
#include <eddy/errors.hpp>

namespace eddy::detail {
namespace {

/// While it lives, a SIGPIPE that this thread causes is kept waiting. At its end that is thrown
/// away. `sendfile` has no MSG_NOSIGNAL, and a signal's disposition is not a library's to change.
class NoSigpipe {
public:
    NoSigpipe() noexcept {
        ::sigemptyset(&sigpipe_);
        ::sigaddset(&sigpipe_, SIGPIPE);
        ::pthread_sigmask(SIG_BLOCK, &sigpipe_, &before_);
    }

    NoSigpipe(const NoSigpipe&) = delete;
    NoSigpipe& operator=(const NoSigpipe&) = delete;

    // Even a call that returns a count may have raised one, after its first bytes had gone.
    ~NoSigpipe() {
        const timespec noWait{};
        ::sigtimedwait(&sigpipe_, nullptr, &noWait);
        ::pthread_sigmask(SIG_SETMASK, &before_, nullptr);
    }

private:
    sigset_t sigpipe_{};
    sigset_t before_{};
};

/// Takes what a call has moved off the front of the region.
std::size_t advanceRegion(FileRegion& region, std::string_view call, ssize_t result) {
    if (result < 0) {
        throwErrno(call);
    }
    if (result == 0) {
        throw FileTruncatedException{region.count()};  // trying again would spin for ever
    }
    const auto moved = static_cast<std::size_t>(result);
    region = region.slice(moved, region.count() - moved);
    return moved;
}

}  // namespace

std::size_t sendFront(FileRegion& region, int socket, std::size_t most) {
    const NoSigpipe guard;
    auto offset = static_cast<off_t>(region.position());
    const ssize_t sent =
        ::sendfile(socket, region.fd(), &offset, std::min<std::uint64_t>(region.count(), most));
    if (sent < 0 && (errno == EAGAIN || errno == EINTR)) {
        return 0;
    }
    return advanceRegion(region, "sendfile", sent);
}

ByteBuf readFront(FileRegion& region, ByteBufAllocator& allocator, std::size_t most) {
    ByteBuf bytes = allocator.buffer(std::min<std::uint64_t>(region.count(), most));
    const ssize_t read = ::pread(region.fd(), bytes.writable().data(), bytes.writableBytes(),
                                 static_cast<off_t>(region.position()));
    bytes.commit(advanceRegion(region, "pread", read));
    return bytes;
}

}  // namespace eddy::detail
