#include <eddy/channel_exceptions.hpp>
#include <eddy/detail/nio_transport.hpp>
#include <eddy/detail/trace.hpp>
#include <eddy/nio_event_loop.hpp>

namespace eddy::detail {

Selector& NioTransport::selector() const {
    auto* nioLoop = dynamic_cast<NioEventLoop*>(loop());
    if (nioLoop == nullptr) {
        throw UnsupportedOperationException{"a socket channel needs a NioEventLoop"};
    }
    return nioLoop->selector();
}

void NioTransport::doRegister() {
    // With no interest yet: nobody is ready for an event. From here the loop keeps us alive.
    key_ = selector().registerKey(socket_.fd(), {listener().keepAlive(), this});
}

void NioTransport::doClose() {
    std::exchange(key_, {}).cancel();
    socket_.close();
}

void NioTransport::setWriteInterest(bool interested) {
    if (std::exchange(writeWanted_, interested) != interested) {
        updateInterest();
    }
}

void NioTransport::updateInterest() {
    if (inReadPass_) {
        changedInPass_ = true;  // a pause that ends within it should not cost two system calls
        return;
    }
    try {
        key_.setInterestOps((isReading() ? readOp_ : Ops::None) |
                            (writeWanted_ ? Ops::Write : Ops::None));
    } catch (const std::system_error&) {
        const std::exception_ptr cause = std::current_exception();
        close({}, cause);  // a socket that the loop cannot watch would hang
        listener().onError(cause);
    }
}

void NioTransport::onReadable() {
    inReadPass_ = true;
    read();
    inReadPass_ = false;
    if (std::exchange(changedInPass_, false)) {
        updateInterest();
    }
}

void NioTransport::setOption(const SocketOption& option, int value) {
    if (socket_.isOpen()) {
        socket_.set(option, value);
        return;
    }
    std::erase_if(keptOptions_, [&](const auto& kept) { return kept.first.name == option.name; });
    keptOptions_.emplace_front(option, value);
}

int NioTransport::option(const SocketOption& option) const {
    if (!isOpen()) {
        throw ClosedChannelException{};
    }
    return socket_.isOpen() ? socket_.get(option) : newSocket(AF_INET).get(option);
}

Socket NioTransport::newSocket(int family) const {
    Socket socket = Socket::open(family);
    socket.set(kTcpNoDelay, 1);  // a listener passes this on to the sockets that it accepts
    for (const auto& [option, value] : keptOptions_) {
        socket.set(option, value);
    }
    return socket;
}

void NioTransport::adopt(Socket socket, const SocketAddress& remote) {
    establish(socket.localAddress(), remote);
    socket_ = std::move(socket);
    if (isRegistered()) {
        key_.cancel();  // it had no descriptor, and served only to keep us alive
        doRegister();
        updateInterest();
    } else {
        EDDY_TRACE("accepted", {"channel", id()}, {"fd", socket_.fd()},
                   {"from", remote.toString()});
    }
}

}  // namespace eddy::detail
