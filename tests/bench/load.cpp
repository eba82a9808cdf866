// The benchmark's client. Every connection keeps one message in flight, and every reply is checked.
//
//   load echo  PORT CONNECTIONS BYTES SECONDS PID   prints the echoes, and PID's CPU nanoseconds
//   load churn PORT CONNECTIONS BYTES SECONDS PID   the same, with a new connection for each echo
//   load idle  PORT CONNECTIONS BYTES               echoes once on each, and holds them until
//                                                   standard input ends

#include <netinet/tcp.h>

#include <ctime>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include <eddy/detail/epoll.hpp>
#include <eddy/errors.hpp>

#include "support/peer.hpp"

namespace {

using namespace eddy;
using Seconds = std::chrono::duration<double>;

/// How many different messages there are, so that a stale or a crossed reply is noticed.
constexpr std::size_t kVariants = 251;

class Load {
public:
    Load(std::uint16_t port, std::size_t connections, std::size_t size, bool churn)
        : server_{support::loopback(port)},
          size_{size},
          churn_{churn},
          stream_{support::pattern(size + kVariants)},
          inbox_(size),
          connections_(connections) {
        // One at a time, so that the server's backlog never overflows.
        for (std::size_t i = 0; i < connections; ++i) {
            connections_[i].variant = i % kVariants;
            begin(i);
            while (poll().empty()) {
            }
        }
    }

    void start() {
        for (std::size_t i = 0; i < connections_.size(); ++i) {
            begin(i);
        }
    }

    /// Returns the number of echoes.
    std::size_t run(Seconds length) {
        std::size_t echoes = 0;
        const auto end = std::chrono::steady_clock::now() + length;
        while (std::chrono::steady_clock::now() < end) {
            for (const std::size_t i : poll()) {
                ++echoes;
                begin(i);
            }
        }
        return echoes;
    }

private:
    struct Connection {
        detail::Socket socket;
        std::uint32_t mask = 0;
        std::size_t variant = 0;
        std::size_t sent = 0;
        std::size_t received = 0;
    };

    std::string_view messageOf(const Connection& connection) const {
        return std::string_view{stream_}.substr(connection.variant, size_);
    }

    void connect(std::size_t i) {
        Connection& connection = connections_[i];
        connection.socket = detail::Socket::open(AF_INET);
        connection.socket.set(detail::kTcpNoDelay, 1);
        // No TIME_WAIT, or churn would measure the search for a free port.
        connection.socket.set({IPPROTO_TCP, TCP_LINGER2, "TCP_LINGER2"}, -1);
        if (const std::error_code error = connection.socket.startConnect(server_)) {
            throw std::system_error{error, "connect"};
        }
        connection.mask = EPOLLIN;
        epoll_.add(connection.socket.fd(), connection.mask, i);
    }

    void begin(std::size_t i) {
        Connection& connection = connections_[i];
        if (!connection.socket.isOpen()) {
            connect(i);
        }
        connection.variant = (connection.variant + 1) % kVariants;
        connection.sent = connection.received = 0;
        send(i);
    }

    void send(std::size_t i) {
        Connection& connection = connections_[i];
        connection.sent += connection.socket.write(messageOf(connection).substr(connection.sent));
        const std::uint32_t mask = connection.sent < size_ ? EPOLLIN | EPOLLOUT : EPOLLIN;
        if (std::exchange(connection.mask, mask) != mask) {
            epoll_.modify(connection.socket.fd(), mask, i);
        }
    }

    /// Returns whether the whole message is back.
    bool receive(Connection& connection) {
        const detail::ReadResult result = connection.socket.read(inbox_);
        const std::string_view got{inbox_.data(), result.bytes};
        if (result.endOfStream ||
            got != messageOf(connection).substr(connection.received, got.size())) {
            throw std::runtime_error{"the server did not echo what it was sent"};
        }
        connection.received += got.size();
        return connection.received == size_;
    }

    /// Waits once, and returns the connections whose echo is now whole.
    const std::vector<std::size_t>& poll() {
        finished_.clear();
        const detail::Epoll::Events events = epoll_.wait(support::kPatience);
        if (events.list.empty()) {
            throw std::runtime_error{"the server has stalled"};
        }
        for (const epoll_event& event : events.list) {
            const std::size_t i = event.data.u64;
            if ((event.events & EPOLLOUT) != 0) {
                send(i);
            }
            if (event.events != EPOLLOUT && receive(connections_[i])) {
                finished_.push_back(i);
                if (churn_) {
                    connections_[i].socket.close();
                }
            }
        }
        return finished_;
    }

    const SocketAddress server_;
    const std::size_t size_;
    const bool churn_;
    const std::string stream_;
    std::vector<char> inbox_;
    std::vector<Connection> connections_;
    std::vector<std::size_t> finished_;
    detail::Epoll epoll_;
};

Duration cpuTimeOf(pid_t process) {
    clockid_t clock{};
    timespec time{};
    if (::clock_getcpuclockid(process, &clock) != 0 || ::clock_gettime(clock, &time) != 0) {
        throw std::runtime_error{"the server has gone"};
    }
    return std::chrono::seconds{time.tv_sec} + Duration{time.tv_nsec};
}

void measure(Load& load, Seconds length, pid_t server) {
    load.start();
    const std::size_t warmUp = load.run(length / 10);
    const Duration before = cpuTimeOf(server);
    const std::size_t echoes = load.run(length);
    const Duration used = cpuTimeOf(server) - before;
    std::cout << echoes << ' ' << used.count() << ' ' << warmUp << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> words(argv, argv + argc);
    const std::string& mode = words.at(1);
    Load load{static_cast<std::uint16_t>(std::stoi(words.at(2))), std::stoul(words.at(3)),
              std::stoul(words.at(4)), mode == "churn"};
    if (mode == "idle") {
        std::cout << "holding\n" << std::flush;
        std::cin.get();
    } else {
        measure(load, Seconds{std::stod(words.at(5))}, std::stoi(words.at(6)));
    }
    return 0;
} catch (...) {
    std::cerr << "load: " << describe(std::current_exception()) << '\n';
    return 1;
}
