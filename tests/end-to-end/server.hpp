#pragma once

#include <csignal>

#include "process/process.hpp"
#include "testing/test.hpp"

namespace eddy::testing {

/// Whether TRANSPORT=uring is in the environment. The store and the web server are then started on
/// io_uring, and chapter 16's is the only echo.
bool isOnUring();

/// The command that runs a chapter's demo.
Command demo(int chapter, const Lines& arguments = {});

/// A chapter's `serve`, in a process of its own and on a free port.
class Server {
public:
    explicit Server(int chapter, Lines arguments = {});

    /// Any other program that starts by saying where it listens.
    explicit Server(const Command& command);

    const SocketAddress& address() const noexcept { return address_; }
    Process& process() noexcept { return process_; }

    /// Waits until every thread is asleep and stays so. Throws if that never happens.
    void awaitSleep() const;

    /// Waits until it holds no more descriptors than it did before its first client.
    void awaitNoConnections() const;

    /// Checks its peak memory. A sanitizer's own would swamp that, so there it only reports.
    void checkMemoryUnder(std::size_t limit) const;

    /// Sends `signal`, and returns the exit status.
    std::optional<int> stop(int signal = SIGTERM);

private:
    Process process_;
    SocketAddress address_;
    std::size_t descriptorsAtRest_;
};

/// Sends `size` bytes of the pattern and reads nothing until the sender has been held up. Then it
/// reads them all back, and says whether they came whole.
bool echoesToSlowReader(const SocketAddress& address, std::size_t size);

}  // namespace eddy::testing
