#include "testing/system_faults.hpp"

#include <netdb.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <deque>
#include <mutex>

#include "testing/sleep_watch.hpp"

namespace eddy::testing {
namespace {

struct Script {
    // Relaxed, and read without the lock: a lock in every call would order the loops' threads, and
    // so hide their races from the thread sanitizer.
    std::atomic<std::size_t> calls{0};
    std::atomic<bool> armed{false};
    std::deque<int> errors;
};

struct Faults {
    std::mutex mutex;
    std::array<Script, static_cast<std::size_t>(Call::SendMsg) + 1> scripts;
    FakeNames::LookUp lookUp;
};

Faults& faults() {
    static Faults instance;
    return instance;
}

Script& scriptFor(Call call) {
    return faults().scripts.at(static_cast<std::size_t>(call));
}

/// Counts a call, and says whether it should fail. If so, errno is set.
bool fails(Call call) {
    Script& script = scriptFor(call);
    script.calls.fetch_add(1, std::memory_order_relaxed);
    if (!script.armed.load(std::memory_order_relaxed)) {
        return false;
    }
    const std::scoped_lock lock{faults().mutex};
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
    return scriptFor(call).calls;
}

FailingCalls::FailingCalls(Call call, const std::vector<int>& errors) : call_{call} {
    const std::scoped_lock lock{faults().mutex};
    scriptFor(call).errors.assign(errors.begin(), errors.end());
    scriptFor(call).armed = true;
}

FailingCalls::~FailingCalls() {
    const std::scoped_lock lock{faults().mutex};
    scriptFor(call_).errors.clear();
    scriptFor(call_).armed = false;
}

bool FailingCalls::spent() const {
    const std::scoped_lock lock{faults().mutex};
    return scriptFor(call_).errors.empty();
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
    const eddy::testing::SleepWatch::Wait wait{epoll, timeout};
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
