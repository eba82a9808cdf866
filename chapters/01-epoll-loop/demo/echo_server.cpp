#include "echo_server.hpp"

#include <memory>
#include <utility>

#include "echo.hpp"

namespace eddy::ch01 {
namespace {

using namespace detail;

/// The attachment of the listening socket's key.
class Acceptor final : public Selectable, public std::enable_shared_from_this<Acceptor> {
public:
    Acceptor(Selector& selector, Socket socket)
        : selector_{&selector}, socket_{std::move(socket)} {}

    void start() {
        key_ = selector_->registerKey(socket_.fd(), shared_from_this());
        key_.setInterestOps(Ops::Accept);
    }

    void onReadable() override;

    void onConnectionClosed() {
        --connections_;
        key_.setInterestOps(Ops::Accept);
    }

    void closeNow() override {
        key_.cancel();
        socket_.close();
    }

private:
    Selector* selector_;
    Socket socket_;
    SelectionKey key_;
    std::size_t connections_ = 0;
};

/// The attachment of a client's key.
class Connection final : public Selectable, public std::enable_shared_from_this<Connection> {
public:
    Connection(Socket socket, std::shared_ptr<Acceptor> acceptor)
        : socket_{std::move(socket)}, acceptor_{std::move(acceptor)} {}

    void start(Selector& selector) {
        key_ = selector.registerKey(socket_.fd(), shared_from_this());
        waitFor(Echo::Next::Read);
    }

    void onReadable() override { waitFor(echo_.onReadable(socket_)); }
    void onWritable() override { waitFor(echo_.onWritable(socket_)); }

    void closeNow() override {
        key_.cancel();
        socket_.close();
        acceptor_->onConnectionClosed();
    }

private:
    void waitFor(Echo::Next next) {
        if (next == Echo::Next::Close) {
            closeNow();
        } else {
            key_.setInterestOps(next == Echo::Next::Read ? Ops::Read : Ops::Write);
        }
    }

    Socket socket_;
    std::shared_ptr<Acceptor> acceptor_;
    SelectionKey key_;
    Echo echo_;
};

void Acceptor::onReadable() {
    try {
        if (auto accepted = socket_.accept()) {
            std::make_shared<Connection>(std::move(accepted->socket), shared_from_this())
                ->start(*selector_);
            ++connections_;
        }
    } catch (const std::system_error& error) {
        // Out of descriptors: wait for a client to give one back. Chapter 04 does this properly.
        if (error.code() == std::errc::too_many_files_open && connections_ > 0) {
            key_.setInterestOps(Ops::None);
        }
    }
}

}  // namespace

SocketAddress startEchoServer(Selector& selector, const SocketAddress& address) {
    Socket socket = Socket::listeningOn(address);
    const SocketAddress bound = socket.localAddress();
    std::make_shared<Acceptor>(selector, std::move(socket))->start();
    return bound;
}

}  // namespace eddy::ch01
