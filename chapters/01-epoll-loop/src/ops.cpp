#include <sys/epoll.h>

#include <array>
#include <utility>

#include <eddy/detail/ops.hpp>

namespace eddy::detail {
namespace {

// epoll knows only two directions. What they mean depends on the kind of socket.
constexpr Ops kInput = Ops::Read | Ops::Accept;
constexpr Ops kOutput = Ops::Write | Ops::Connect;

}  // namespace

std::uint32_t toEpollMask(Ops interest) noexcept {
    return (any(interest & kInput) ? EPOLLIN : 0U) | (any(interest & kOutput) ? EPOLLOUT : 0U);
}

Ops fromEpollMask(std::uint32_t events) noexcept {
    // After an error or a hang-up nothing blocks. The call that is tried next reports the cause.
    if ((events & (EPOLLERR | EPOLLHUP)) != 0) {
        return kInput | kOutput;
    }
    return ((events & EPOLLIN) != 0 ? kInput : Ops::None) |
           ((events & EPOLLOUT) != 0 ? kOutput : Ops::None);
}

std::string toString(Ops ops) {
    constexpr std::array kNames{std::pair{Ops::Connect, "connect"}, std::pair{Ops::Write, "write"},
                                std::pair{Ops::Read, "read"}, std::pair{Ops::Accept, "accept"}};
    std::string text;
    for (const auto& [op, name] : kNames) {
        if (any(ops & op)) {
            text.append(text.empty() ? "" : "|").append(name);
        }
    }
    return text.empty() ? "none" : text;
}

}  // namespace eddy::detail
