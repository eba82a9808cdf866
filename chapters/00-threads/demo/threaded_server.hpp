#pragma once

#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include <eddy/detail/socket.hpp>

namespace eddy::ch00 {

/// An echo server whose calls all block, with a thread for each client that it is serving.
class ThreadedServer {
public:
    /// Clients beyond `maxThreads` wait in the kernel until one leaves.
    ThreadedServer(const SocketAddress& address, std::size_t maxThreads);
    ThreadedServer(const ThreadedServer&) = delete;
    ThreadedServer& operator=(const ThreadedServer&) = delete;

    /// Ends every connection, and waits for every thread.
    ~ThreadedServer();

    SocketAddress address() const { return listener_.localAddress(); }

private:
    struct Client {
        detail::FileDescriptor socket;  // closed when the thread has done its work
        std::jthread thread;            // its destructor joins
    };

    void acceptClients();
    bool awaitRoom();
    void serveOnNewThread(detail::FileDescriptor socket);

    detail::Socket listener_;
    std::size_t maxThreads_;

    std::mutex mutex_;  // guards stopping_, clients_ and the closing of their sockets
    bool stopping_ = false;
    std::condition_variable changed_;
    std::vector<std::unique_ptr<Client>> clients_;

    std::jthread acceptor_;  // last, so that it starts when all the rest is there
};

}  // namespace eddy::ch00
