#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include <eddy/detail/epoll.hpp>
#include <eddy/detail/socket.hpp>

namespace eddy::ch01 {

/// Reads many sockets through an edge-triggered epoll set, and is fair to them. One thread uses it.
class EdgeReader {
public:
    /// Hears of a socket's bytes, in order. No bytes means that its stream has ended or failed.
    using Sink = std::function<void(std::string_view bytes)>;

    /// A socket's turn is one read, of at most `quantum` bytes.
    explicit EdgeReader(std::size_t quantum);

    /// `socket` stays open until it is removed, or its sink has heard of the end.
    void add(detail::Socket& socket, Sink sink);

    /// Does nothing if `socket` is not here.
    void remove(const detail::Socket& socket);

    /// Gives one turn to each socket that may have something to read. If there is none, it first
    /// waits for one, for up to `timeout`.
    void pass(Duration timeout);

    /// The epoll set's descriptor.
    int fd() const;

private:
    // lab: begin state
    struct Source {
        detail::Socket* socket;
        Sink sink;
    };

    void takeTurn(std::uint64_t tag);

    detail::Epoll epoll_;
    std::string buffer_;
    std::uint64_t lastTag_ = 0;
    std::map<std::uint64_t, std::shared_ptr<Source>> sources_;
    /// The kernel will not speak of these again until a read has found them empty.
    std::set<std::uint64_t> undrained_;
    // lab: end state
};

}  // namespace eddy::ch01
