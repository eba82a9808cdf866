#pragma once

#include <eddy/detail/file_descriptor.hpp>
#include <eddy/socket_address.hpp>

namespace eddy::demo {

/// What every `serve` has in common: where to listen, the first line of output, and when to stop.
class Serving {
public:
    /// Blocks SIGINT and SIGTERM. Threads inherit that, so make this before any of them.
    explicit Serving(const SocketAddress& address);

    const SocketAddress& address() const noexcept { return address_; }

    /// A descriptor that turns readable at SIGINT or SIGTERM.
    int stopSignal() const noexcept { return signals_.number(); }

    /// Prints "listening on HOST:PORT".
    static void announce(const SocketAddress& bound);

    /// Announces `bound`, then sleeps until SIGINT or SIGTERM.
    void runUntilStopped(const SocketAddress& bound) const;

    /// Only the sleep.
    void awaitStop() const;

private:
    SocketAddress address_;
    detail::FileDescriptor signals_;
};

}  // namespace eddy::demo
