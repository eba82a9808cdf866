#include "threaded_server.hpp"

#include <sys/socket.h>

#include <array>
#include <chrono>
#include <system_error>

namespace eddy::ch00 {
namespace {

using detail::FileDescriptor;

detail::Socket listenOn(const SocketAddress& address) {
    const int descriptor = ::socket(address.family(), SOCK_STREAM | SOCK_CLOEXEC, 0);
    detail::Socket listener{FileDescriptor::from("socket", descriptor)};
    listener.set(detail::kSoReuseAddr, 1);
    listener.bind(address);
    listener.listen(SOMAXCONN);
    return listener;
}

void echo(int socket) {
    std::array<char, 4096> buffer{};
    ssize_t size = 0;
    while ((size = ::recv(socket, buffer.data(), buffer.size(), 0)) > 0) {
        if (::send(socket, buffer.data(), static_cast<std::size_t>(size), MSG_NOSIGNAL) != size) {
            return;
        }
    }
}

}  // namespace

ThreadedServer::ThreadedServer(const SocketAddress& address, std::size_t maxThreads)
    : listener_{listenOn(address)},
      maxThreads_{maxThreads},
      acceptor_{[this] { acceptClients(); }} {}

void ThreadedServer::acceptClients() {
    while (awaitRoom()) {
        try {
            const int accepted = ::accept4(listener_.fd(), nullptr, nullptr, SOCK_CLOEXEC);
            serveOnNewThread(FileDescriptor::from("accept4", accepted));
        } catch (const std::system_error&) {
            // We are stopping, or are out of descriptors or threads until a client leaves.
            std::this_thread::sleep_for(std::chrono::milliseconds{10});
        }
    }
}

void ThreadedServer::serveOnNewThread(FileDescriptor socket) {
    auto client = std::make_unique<Client>();
    client->socket = std::move(socket);
    client->thread = std::jthread{[this, &socket = client->socket] {
        echo(socket.number());
        const std::scoped_lock lock{mutex_};
        socket.close();
        changed_.notify_one();
    }};
    const std::scoped_lock lock{mutex_};
    clients_.push_back(std::move(client));
}

bool ThreadedServer::awaitRoom() {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [this] {
        std::erase_if(clients_, [](const auto& client) { return !client->socket.isOpen(); });
        return stopping_ || clients_.size() < maxThreads_;
    });
    return !stopping_;
}

ThreadedServer::~ThreadedServer() {
    std::unique_lock lock{mutex_};
    stopping_ = true;
    lock.unlock();
    changed_.notify_one();                  // in case it sleeps in awaitRoom
    ::shutdown(listener_.fd(), SHUT_RDWR);  // in case it sleeps in accept
    acceptor_.join();

    lock.lock();
    for (const std::unique_ptr<Client>& client : clients_) {
        if (client->socket.isOpen()) {
            ::shutdown(client->socket.number(), SHUT_RDWR);  // ends its recv or its send
        }
    }
}

}  // namespace eddy::ch00
