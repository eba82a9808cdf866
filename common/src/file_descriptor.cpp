#include <unistd.h>

#include <eddy/detail/file_descriptor.hpp>
#include <eddy/errors.hpp>

namespace eddy::detail {

FileDescriptor FileDescriptor::from(std::string_view call, int result) {
    if (result < 0) {
        throwErrno(call);
    }
    return FileDescriptor{result};
}

FileDescriptor& FileDescriptor::operator=(FileDescriptor&& other) noexcept {
    if (this != &other) {
        close();
        number_ = other.release();
    }
    return *this;
}

void FileDescriptor::close() noexcept {
    // Linux frees the number even when close fails with EINTR. A retry could close a descriptor
    // that another thread has just been given.
    if (isOpen()) {
        ::close(release());
    }
}

}  // namespace eddy::detail
