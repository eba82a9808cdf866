#include "testing/system_faults.hpp"

#include <netdb.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include <cerrno>
#include <deque>
#include <map>
#include <mutex>

namespace eddy::testing {
namespace {

struct Script {
    std::size_t calls = 0;
    std::deque<int> errors;
};

struct Faults {
    std::mutex mutex;
    std::map<Call, Script> scripts;
    FakeNames::LookUp lookUp;
};

Faults& faults() {
    static Faults instance;
    return instance;
}

/// Counts a call, and says whether it should fail. If so, errno is set.
bool fails(Call call) {
    const std::scoped_lock lock{faults().mutex};
    Script& script = faults().scripts[call];
    ++script.calls;
    if (script.errors.empty()) {
        return false;
    }
    errno = script.errors.front();
    script.errors.pop_front();
    return errno != 0;
}

FakeNames::LookUp fakeLookUp() {
    const std::scoped_lock lock{faults().mutex};
    return faults().lookUp;
}

}  // namespace

std::size_t callCount(Call call) {
    const std::scoped_lock lock{faults().mutex};
    return faults().scripts[call].calls;
}

FailingCalls::FailingCalls(Call call, const std::vector<int>& errors) : call_{call} {
    const std::scoped_lock lock{faults().mutex};
    faults().scripts[call].errors.assign(errors.begin(), errors.end());
}

FailingCalls::~FailingCalls() {
    const std::scoped_lock lock{faults().mutex};
    faults().scripts[call_].errors.clear();
}

bool FailingCalls::spent() const {
    const std::scoped_lock lock{faults().mutex};
    return faults().scripts[call_].errors.empty();
}

FakeNames::FakeNames(LookUp lookUp) {
    const std::scoped_lock lock{faults().mutex};
    faults().lookUp = std::move(lookUp);
}

FakeNames::~FakeNames() {
    const std::scoped_lock lock{faults().mutex};
    faults().lookUp = nullptr;
}

// The linker's --wrap dictates these names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

decltype(::accept4) __real_accept4;
decltype(::epoll_create1) __real_epoll_create1;
decltype(::epoll_ctl) __real_epoll_ctl;
decltype(::epoll_wait) __real_epoll_wait;
decltype(::getaddrinfo) __real_getaddrinfo;
decltype(::recv) __real_recv;
decltype(::send) __real_send;
decltype(::sendmsg) __real_sendmsg;

int __wrap_accept4(int fd, sockaddr* address, socklen_t* size, int flags) {
    return fails(Call::Accept) ? -1 : __real_accept4(fd, address, size, flags);
}

int __wrap_epoll_create1(int flags) {
    return fails(Call::EpollCreate) ? -1 : __real_epoll_create1(flags);
}

int __wrap_epoll_ctl(int epoll, int operation, int fd, epoll_event* event) {
    return fails(Call::EpollCtl) ? -1 : __real_epoll_ctl(epoll, operation, fd, event);
}

int __wrap_epoll_wait(int epoll, epoll_event* events, int size, int timeout) {
    return fails(Call::EpollWait) ? -1 : __real_epoll_wait(epoll, events, size, timeout);
}

ssize_t __wrap_recv(int fd, void* buffer, std::size_t size, int flags) {
    return fails(Call::Recv) ? -1 : __real_recv(fd, buffer, size, flags);
}

ssize_t __wrap_send(int fd, const void* buffer, std::size_t size, int flags) {
    return fails(Call::Send) ? -1 : __real_send(fd, buffer, size, flags);
}

ssize_t __wrap_sendmsg(int fd, const msghdr* message, int flags) {
    return fails(Call::SendMsg) ? -1 : __real_sendmsg(fd, message, flags);
}

int __wrap_getaddrinfo(const char* host, const char* port, const addrinfo* hints, addrinfo** list) {
    addrinfo numeric = *hints;
    numeric.ai_flags |= AI_NUMERICHOST;
    const int error = __real_getaddrinfo(host, port, &numeric, list);
    if (error == 0 || hints->ai_flags == numeric.ai_flags) {
        return error;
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
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace eddy::testing
