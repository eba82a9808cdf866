#include "folder.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include <eddy/errors.hpp>

namespace eddy::ch13 {
namespace {

/// The kernel gives up on a `..` with EAGAIN if anything on the machine is renamed or mounted
/// meanwhile. A file with a lease on it gives EAGAIN too, and for much longer, so there is a limit.
constexpr int kMostTries = 100;

detail::FileDescriptor openBeneath(int folder, const std::string& path) {
    open_how how{};
    how.flags = O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK;
    how.resolve = RESOLVE_BENEATH;
    for (int tries = 1;; ++tries) {
        const long result = ::syscall(SYS_openat2, folder, path.c_str(), &how, sizeof how);
        if (result >= 0 || errno != EAGAIN || tries == kMostTries) {
            return detail::FileDescriptor::from("openat2", static_cast<int>(result));
        }
    }
}

}  // namespace

Folder::Folder(const std::string& path)
    : descriptor_{::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)} {
    if (!descriptor_.isOpen()) {
        detail::throwErrno("open the folder", path);
    }
    open("");  // so that a kernel with no openat2, before Linux 5.6, is found out now
}

Folder::Entry Folder::open(const std::string& path) const {
    if (path.find('\0') != std::string::npos) {  // the kernel would see only what is before it
        throw std::system_error{ENOENT, std::system_category(), "openat2"};
    }
    detail::FileDescriptor opened = openBeneath(descriptor_.number(), "./" + path);

    struct stat status{};
    if (::fstat(opened.number(), &status) != 0) {
        detail::throwErrno("fstat");
    }
    if (S_ISDIR(status.st_mode)) {
        return {std::nullopt, status.st_mtime};
    }
    return {FileRegion::adopt(opened.release()), status.st_mtime};
}

}  // namespace eddy::ch13
