#pragma once

#include <future>

#include <eddy/socket_address.hpp>

#include "select_loop.hpp"

namespace eddy::ch01 {

/// The echo server on a thread of its own, so that the same program can be its clients.
class BackgroundEcho {
public:
    BackgroundEcho();
    BackgroundEcho(const BackgroundEcho&) = delete;
    BackgroundEcho& operator=(const BackgroundEcho&) = delete;
    ~BackgroundEcho();

    const SocketAddress& address() const noexcept { return address_; }

    /// Stops the server, and returns the CPU time that its thread used.
    Duration stop();

private:
    detail::FileDescriptor stopSignal_;
    SelectLoop loop_;
    SocketAddress address_;
    std::future<Duration> thread_;  // its destructor joins
};

}  // namespace eddy::ch01
