#include <sys/eventfd.h>

#include <eddy/detail/event_fd.hpp>

namespace eddy::detail {

// lab: begin doorbell
EventFd::EventFd()
    : descriptor_{FileDescriptor::from("eventfd", ::eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC))} {}

// Both calls can fail only with EAGAIN, when the counter is already as the caller wants it.

void EventFd::ring() const noexcept {
    ::eventfd_write(fd(), 1);
}

void EventFd::onReadable() {
    eventfd_t rings = 0;
    ::eventfd_read(fd(), &rings);
}
// lab: end doorbell

}  // namespace eddy::detail
