#pragma once

#include <sys/epoll.h>

#include <cstdint>
#include <span>
#include <system_error>
#include <vector>

#include <eddy/clock.hpp>
#include <eddy/detail/file_descriptor.hpp>

namespace eddy::detail {

/// One epoll set, level-triggered: the three system calls and nothing more.
/// A failed change throws std::system_error.
class Epoll {
public:
    /// A timeout that never runs out.
    static constexpr Duration kForever = Duration::max();

    struct Events {
        std::span<const epoll_event> list;  // valid until the next wait
        std::error_code error;
    };

    Epoll();

    /// The kernel hands `tag` back with every event for `fd`.
    void add(int fd, std::uint32_t mask, std::uint64_t tag);
    void modify(int fd, std::uint32_t mask, std::uint64_t tag);
    void remove(int fd);

    /// Sleeps until something in the set is ready, or for at least `timeout`. Zero only looks.
    Events wait(Duration timeout);

    // lab: begin state
    int fd() const noexcept { return descriptor_.number(); }

private:
    void control(int operation, int fd, std::uint32_t mask, std::uint64_t tag);

    FileDescriptor descriptor_;
    std::vector<epoll_event> events_;
    // lab: end state
};

}  // namespace eddy::detail
