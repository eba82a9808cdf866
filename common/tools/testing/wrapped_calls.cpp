// The linker sends a test binary's system calls here, so that a test can make them fail while the
// library itself has no hook for it. The build wraps each function that this file defines.

#include <netdb.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "testing/sleep_watch.hpp"
#include "testing/system_faults.hpp"

namespace eddy::testing {
namespace {

/// For an error that a call reports although it has had its effect.
int failAfterwards(Call call, int result) {
    const int error = errno;
    if (fails(call)) {
        return -1;
    }
    errno = error;
    return result;
}

}  // namespace

// The linker's --wrap dictates these names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

decltype(::accept4) __real_accept4;
decltype(::bind) __real_bind;
decltype(::close) __real_close;
decltype(::connect) __real_connect;
decltype(::epoll_create1) __real_epoll_create1;
decltype(::epoll_ctl) __real_epoll_ctl;
decltype(::epoll_wait) __real_epoll_wait;
decltype(::eventfd) __real_eventfd;
decltype(::eventfd_read) __real_eventfd_read;
decltype(::eventfd_write) __real_eventfd_write;
decltype(::getaddrinfo) __real_getaddrinfo;
decltype(::getsockname) __real_getsockname;
decltype(::getsockopt) __real_getsockopt;
decltype(::ioctl) __real_ioctl;
decltype(::listen) __real_listen;
decltype(::pthread_create) __real_pthread_create;
decltype(::recv) __real_recv;
decltype(::send) __real_send;
decltype(::sendmsg) __real_sendmsg;
decltype(::setsockopt) __real_setsockopt;
decltype(::shutdown) __real_shutdown;
decltype(::socket) __real_socket;

int __wrap_accept4(int fd, sockaddr* address, socklen_t* size, int flags) {
    return fails(Call::Accept) ? -1 : __real_accept4(fd, address, size, flags);
}

int __wrap_bind(int fd, const sockaddr* address, socklen_t size) {
    return fails(Call::Bind) ? -1 : __real_bind(fd, address, size);
}

int __wrap_epoll_create1(int flags) {
    return fails(Call::EpollCreate) ? -1 : __real_epoll_create1(flags);
}

int __wrap_epoll_ctl(int epoll, int operation, int fd, epoll_event* event) {
    return fails(Call::EpollCtl) ? -1 : __real_epoll_ctl(epoll, operation, fd, event);
}

int __wrap_eventfd(unsigned count, int flags) {
    return fails(Call::EventFd) ? -1 : __real_eventfd(count, flags);
}

int __wrap_getsockname(int fd, sockaddr* address, socklen_t* size) {
    return fails(Call::GetSockName) ? -1 : __real_getsockname(fd, address, size);
}

int __wrap_getsockopt(int fd, int level, int name, void* value, socklen_t* size) {
    return fails(Call::GetSockOpt) ? -1 : __real_getsockopt(fd, level, name, value, size);
}

int __wrap_ioctl(int fd, unsigned long request, void* result) {
    return fails(Call::Ioctl) ? -1 : __real_ioctl(fd, request, result);
}

int __wrap_listen(int fd, int backlog) {
    return fails(Call::Listen) ? -1 : __real_listen(fd, backlog);
}

int __wrap_setsockopt(int fd, int level, int name, const void* value, socklen_t size) {
    return fails(Call::SetSockOpt) ? -1 : __real_setsockopt(fd, level, name, value, size);
}

int __wrap_shutdown(int fd, int how) {
    return fails(Call::Shutdown) ? -1 : __real_shutdown(fd, how);
}

int __wrap_socket(int family, int type, int protocol) {
    return fails(Call::Socket) ? -1 : __real_socket(family, type, protocol);
}

int __wrap_close(int fd) {
    return failAfterwards(Call::Close, __real_close(fd));
}

int __wrap_eventfd_read(int fd, eventfd_t* count) {
    return failAfterwards(Call::EventFdRead, __real_eventfd_read(fd, count));
}

int __wrap_eventfd_write(int fd, eventfd_t count) {
    return failAfterwards(Call::EventFdWrite, __real_eventfd_write(fd, count));
}

int __wrap_connect(int fd, const sockaddr* address, socklen_t size) {
    if (!fails(Call::Connect)) {
        return __real_connect(fd, address, size);
    }
    if (errno == EINTR) {  // an interrupted connect carries on
        __real_connect(fd, address, size);
        errno = EINTR;
    }
    return -1;
}

int __wrap_epoll_wait(int epoll, epoll_event* events, int size, int timeout) {
    const SleepWatch::Wait wait{epoll, timeout};
    if (!fails(Call::EpollWait)) {
        return __real_epoll_wait(epoll, events, size, timeout);
    }
    if (errno == EBADF || errno == EINVAL) {  // both mean that other code has closed it
        __real_close(epoll);
    }
    return -1;
}

ssize_t __wrap_recv(int fd, void* buffer, std::size_t size, int flags) {
    return fails(Call::Recv) ? -1
                             : __real_recv(fd, buffer, std::min(size, mostBytesInACall()), flags);
}

ssize_t __wrap_send(int fd, const void* buffer, std::size_t size, int flags) {
    return fails(Call::Send) ? -1
                             : __real_send(fd, buffer, std::min(size, mostBytesInACall()), flags);
}

ssize_t __wrap_sendmsg(int fd, const msghdr* message, int flags) {
    if (fails(Call::SendMsg)) {
        return -1;
    }
    std::vector<iovec> pieces{message->msg_iov, message->msg_iov + message->msg_iovlen};
    std::size_t room = mostBytesInACall();
    for (iovec& piece : pieces) {
        piece.iov_len = std::min(piece.iov_len, room);
        room -= piece.iov_len;
    }
    msghdr cut = *message;
    cut.msg_iov = pieces.data();
    return __real_sendmsg(fd, &cut, flags);
}

int __wrap_getaddrinfo(const char* host, const char* port, const addrinfo* hints, addrinfo** list) {
    addrinfo numeric = *hints;
    numeric.ai_flags |= AI_NUMERICHOST;
    const int error = __real_getaddrinfo(host, port, &numeric, list);
    if (error == 0 || hints->ai_flags == numeric.ai_flags) {
        return error;
    }
    if (fails(Call::GetAddrInfo)) {
        return errno;
    }
    // A test never asks the real name service, which might ask the network.
    const FakeNames::LookUp lookUp = fakeLookUp();
    addrinfo** end = list;
    for (const std::string& address : lookUp ? lookUp(host) : std::vector<std::string>{}) {
        if (__real_getaddrinfo(address.c_str(), port, &numeric, end) == 0) {
            end = &(*end)->ai_next;
        }
    }
    return end == list ? EAI_NONAME : 0;
}

int __wrap_pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                          void* argument) {
    return fails(Call::StartThread) ? errno
                                    : __real_pthread_create(thread, attributes, body, argument);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace eddy::testing
