#include <algorithm>
#include <cerrno>
#include <climits>

#include <eddy/detail/epoll.hpp>
#include <eddy/errors.hpp>

namespace eddy::detail {
// lab: begin epoll
namespace {

// If more are ready, the kernel reports the others first at the next wait.
constexpr int kEventsPerWait = 1024;

int toMilliseconds(Duration timeout) {
    if (timeout == Epoll::kForever) {
        return -1;
    }
    // Round up. Cut to 0, a timeout of 0.9 ms would return at once, again and again.
    const auto rounded = std::chrono::ceil<std::chrono::milliseconds>(timeout);
    return static_cast<int>(std::clamp<std::int64_t>(rounded.count(), 0, INT_MAX));
}

}  // namespace

Epoll::Epoll()
    : descriptor_{FileDescriptor::from("epoll_create1", ::epoll_create1(EPOLL_CLOEXEC))},
      events_(kEventsPerWait) {}

void Epoll::add(int fd, std::uint32_t mask, std::uint64_t tag) {
    control(EPOLL_CTL_ADD, fd, mask, tag);
}

void Epoll::modify(int fd, std::uint32_t mask, std::uint64_t tag) {
    control(EPOLL_CTL_MOD, fd, mask, tag);
}

void Epoll::remove(int fd) {
    control(EPOLL_CTL_DEL, fd, 0, 0);
}

void Epoll::control(int operation, int fd, std::uint32_t mask, std::uint64_t tag) {
    epoll_event event{.events = mask, .data = {.u64 = tag}};
    if (::epoll_ctl(descriptor_.number(), operation, fd, &event) < 0) {
        throwErrno("epoll_ctl");
    }
}

Epoll::Events Epoll::wait(Duration timeout) {
    const int count = ::epoll_wait(fd(), events_.data(), kEventsPerWait, toMilliseconds(timeout));
    if (count >= 0) {
        return {.list = std::span{events_}.first(static_cast<std::size_t>(count))};
    }
    const int error = errno;
    if (error == EBADF || error == EINVAL) {
        // Other code has closed our descriptor. By now its number may be someone else's.
        descriptor_.release();
    }
    return {.error = {error, std::system_category()}};
}
// lab: end epoll

}  // namespace eddy::detail
