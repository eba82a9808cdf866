#include <eddy/connect_options.hpp>
#include <eddy/detail/nio_client_transport.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy::detail {

void NioClientTransport::serve(OptionRequest& request) {
    request.serve(option::kConnectTimeout, timeout_);
    NioSocketTransport::serve(request);
}

void NioClientTransport::connect(const SocketAddress& remote, const Promise<void>& promise) {
    if (!isOpen()) {
        throw ClosedChannelException{};
    }
    if (!isRegistered() || isActive() || isConnecting() || promise.isVoid()) {
        throw std::logic_error{"connect needs a promise, and a channel that is not connected yet"};
    }
    EDDY_TRACE("doConnect", {"channel", id()}, {"to", remote.toString()});
    target_ = remote;
    Socket fresh = socket().fresh(remote.family());
    requireSuccess(fresh.startConnect(remote));
    useSocket(std::move(fresh)).setInterestOps(Ops::Connect);

    // Whoever fails the promise, for whatever reason and on whatever thread, ends the try.
    connected_ = promise;
    promise.future().addListener([this, alive = owner().keepAlive()](const Future<void>&) {
        if (inEventLoop()) {
            dropFailedSocket();
        } else {
            invokeLater([this] { dropFailedSocket(); });
        }
    });
    closeFuture().addListener([promise](auto&) { promise.tryFailure(ClosedChannelException{}); });
}

void NioClientTransport::onConnectable() {
    // lab: begin onConnectable
    if (!isConnecting()) {
        return;  // another thread has given up, and its listener is on its way
    }
    const Promise<void> promise = connected_;  // a copy, since a listener may start the next try
    try {
        // Writable means only that the connect is over. The socket's error says how it went.
        requireSuccess(socket().takeError());
        const SocketAddress local = socket().localAddress();
        if (local == target_) {
            // Nobody listens there, and the kernel picked that very port for us to connect from.
            requireSuccess(std::make_error_code(std::errc::connection_refused));
        }
        establish(local, target_);
    } catch (...) {
        promise.tryFailure(std::current_exception());
        return;
    }
    updateInterest();  // someone may have asked to read already
    promise.trySuccess();
    announceActive();
    // lab: end onConnectable
}

void NioClientTransport::requireSuccess(std::error_code error) const {
    if (error) {
        throw ConnectException{error, "connect " + target_.toString()};
    }
}

void NioClientTransport::dropFailedSocket() {
    if (isOpen() && !isActive() && !isConnecting()) {
        useSocket({});
    }
}

}  // namespace eddy::detail
