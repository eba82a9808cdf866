#pragma once

#include <eddy/detail/file_descriptor.hpp>
#include <eddy/detail/selectable.hpp>

namespace eddy::detail {

/// A doorbell that epoll can wait for: a counter in the kernel that is readable while above zero.
class EventFd final : public Selectable {
public:
    EventFd();

    /// Makes it readable until `onReadable`. Any thread.
    void ring() const noexcept;

    void onReadable() override;

    /// It stays open until it is destroyed: another thread may be about to ring, and a closed
    /// descriptor's number may soon be some client's socket.
    void closeNow() override {}

    // lab: begin state
    int fd() const noexcept { return descriptor_.number(); }

private:
    FileDescriptor descriptor_;
    // lab: end state
};

}  // namespace eddy::detail
