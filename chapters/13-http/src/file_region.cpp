#include <fcntl.h>
#include <sys/stat.h>

#include <system_error>

#include <eddy/errors.hpp>
#include <eddy/file_region.hpp>

namespace eddy {
namespace {

detail::FileDescriptor openToRead(const std::string& path) {
    if (path.find('\0') != std::string::npos) {
        throw std::system_error{EINVAL, std::system_category(), "open a name with a zero byte"};
    }
    // Without O_NONBLOCK, to open a named pipe would wait for a writer.
    const int fd = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        detail::throwErrno("open", path);
    }
    return detail::FileDescriptor{fd};
}

}  // namespace

FileRegion::FileRegion(const std::string& path) : FileRegion{openToRead(path), path} {}

FileRegion FileRegion::adopt(int fd) {
    return {detail::FileDescriptor{fd}, "descriptor " + std::to_string(fd)};
}

FileRegion::FileRegion(detail::FileDescriptor file, const std::string& name)
    : file_{std::make_shared<const detail::FileDescriptor>(std::move(file))} {
    struct stat status{};
    if (::fstat(fd(), &status) != 0) {
        detail::throwErrno("fstat", name);
    }
    if (!S_ISREG(status.st_mode)) {
        throw std::system_error{EINVAL, std::system_category(), name + " is not a regular file"};
    }
    count_ = static_cast<std::uint64_t>(status.st_size);
}

FileRegion FileRegion::slice(std::uint64_t offset, std::uint64_t count) const {
    if (offset > count_ || count > count_ - offset) {
        throw std::out_of_range{"cannot take " + std::to_string(count) + " bytes at offset " +
                                std::to_string(offset) + " of a FileRegion that has " +
                                std::to_string(count_)};
    }
    FileRegion part = *this;
    part.position_ += offset;
    part.count_ = count;
    return part;
}

}  // namespace eddy
