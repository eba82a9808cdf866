// The floor: level-triggered epoll with one buffer, and one recv and one send for each event.

#include <sys/epoll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <span>
#include <string>
#include <vector>

#include <eddy/errors.hpp>

#include "listener.hpp"

namespace {

class Server {
public:
    [[noreturn]] void run() {
        watch(EPOLL_CTL_ADD, listener_, EPOLLIN);
        std::array<epoll_event, 1024> events{};
        for (;;) {
            const int count = ::epoll_wait(epoll_, events.data(), events.size(), -1);
            for (int i = 0; i < count; ++i) {
                const int fd = events[static_cast<std::size_t>(i)].data.fd;
                if (fd == listener_) {
                    acceptAll();
                } else if (!(unsent(fd).empty() ? echo(fd) : sendRest(fd))) {
                    unsent(fd) = {};
                    ::close(fd);
                }
            }
        }
    }

private:
    std::string& unsent(int fd) { return unsent_[static_cast<std::size_t>(fd)]; }

    void watch(int operation, int fd, std::uint32_t mask) {
        epoll_event event{.events = mask, .data = {.fd = fd}};
        if (::epoll_ctl(epoll_, operation, fd, &event) < 0) {
            eddy::detail::throwErrno("epoll_ctl");
        }
    }

    void acceptAll() {
        for (int fd = 0; (fd = ::accept4(listener_, nullptr, nullptr, SOCK_NONBLOCK)) >= 0;) {
            unsent_.resize(std::max(unsent_.size(), static_cast<std::size_t>(fd) + 1));
            watch(EPOLL_CTL_ADD, fd, EPOLLIN);
        }
    }

    // These three return false when the connection is over.

    static bool sendSome(int fd, std::string_view& bytes) {
        const ssize_t sent = ::send(fd, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        bytes.remove_prefix(sent > 0 ? static_cast<std::size_t>(sent) : 0);
        return sent >= 0 || errno == EAGAIN;
    }

    bool echo(int fd) {
        const ssize_t got = ::recv(fd, buffer_.data(), buffer_.size(), 0);
        if (got <= 0) {
            return got < 0 && errno == EAGAIN;
        }
        std::string_view bytes{buffer_.data(), static_cast<std::size_t>(got)};
        const bool open = sendSome(fd, bytes);
        if (open && !bytes.empty()) {
            unsent(fd) = bytes;
            watch(EPOLL_CTL_MOD, fd, EPOLLOUT);
        }
        return open;
    }

    bool sendRest(int fd) {
        std::string_view bytes = unsent(fd);
        const bool open = sendSome(fd, bytes);
        unsent(fd) = std::string{bytes};
        if (unsent(fd).empty()) {
            watch(EPOLL_CTL_MOD, fd, EPOLLIN);
        }
        return open;
    }

    const int listener_ = eddy::bench::openListener();
    const int epoll_ = ::epoll_create1(0);
    std::vector<std::string> unsent_;  // by descriptor
    std::array<char, 65536> buffer_{};
};

}  // namespace

int main() {
    Server{}.run();
}
