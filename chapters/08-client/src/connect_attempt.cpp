#include <eddy/connect_options.hpp>
#include <eddy/detail/connect_attempt.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy::detail {

ConnectAttempt::ConnectAttempt(Channel& channel, const SocketAddress& remote, Promise<void> promise)
    : transport_{channel.shared_from_this(),
                 &dynamic_cast<NioTransport&>(*channel.unsafe().transport)},
      remote_{remote},
      promise_{std::move(promise)},
      socket_{transport_->newSocket(remote.family())} {}

void ConnectAttempt::start(Channel& channel, const SocketAddress& remote,
                           const Promise<void>& promise) {
    if (!channel.isOpen()) {
        throw ClosedChannelException{};
    }
    if (channel.isActive() || promise.isVoid()) {
        throw std::logic_error{"connect needs a promise, and a channel that is not connected yet"};
    }
    EDDY_TRACE("doConnect", {"channel", channel.id()}, {"to", remote.toString()});
    const auto attempt = std::make_shared<ConnectAttempt>(channel, remote, promise);
    attempt->requireSuccess(attempt->socket_.startConnect(remote));

    // Whoever completes the promise, for whatever reason, ends the attempt.
    promise.future().addListener([attempt](const Future<void>&) {
        if (attempt->transport_->inEventLoop()) {
            attempt->abandon();
        } else {
            attempt->transport_->invokeLater([attempt] { attempt->abandon(); });
        }
    });
    channel.closeFuture().addListener([weak = std::weak_ptr{attempt}](const ChannelFuture&) {
        if (const auto pending = weak.lock()) {
            pending->promise_.tryFailure(ClosedChannelException{});
        }
    });
    if (attempt->socket_.isOpen()) {
        attempt->key_ = attempt->transport_->selector().registerKey(attempt->socket_.fd(), attempt);
        attempt->key_.setInterestOps(Ops::Connect);
    }
}

void ConnectAttempt::onConnectable() {
    // lab: begin onConnectable
    key_.cancel();
    if (promise_.future().isDone()) {
        return;  // another thread has given up, and its listener is on its way
    }
    try {
        // Writable means only that the connect is over. The socket's error says how it went.
        requireSuccess(socket_.takeError());
        if (socket_.localAddress() == remote_) {
            // Nobody listens there, and the kernel picked that very port for us to connect from.
            requireSuccess(std::make_error_code(std::errc::connection_refused));
        }
        transport_->adopt(std::move(socket_), remote_);
    } catch (...) {
        promise_.tryFailure(std::current_exception());
        return;
    }
    promise_.trySuccess();
    transport_->announceActive();
    // lab: end onConnectable
}

void ConnectAttempt::requireSuccess(std::error_code error) const {
    if (error) {
        throw ConnectException{error, "connect " + remote_.toString()};
    }
}

void ConnectAttempt::abandon() {
    key_.cancel();
    socket_.close();
}

}  // namespace eddy::detail
