#include <algorithm>

#include <eddy/connect_options.hpp>
#include <eddy/detail/connector.hpp>
#include <eddy/detail/nio_client_transport.hpp>
#include <eddy/detail/trace.hpp>

namespace eddy::detail {

// lab: begin attempt
namespace {

constexpr Duration kFirstPauseForRoom = std::chrono::milliseconds{1};
constexpr Duration kLongestPauseForRoom = std::chrono::milliseconds{250};

}  // namespace

void NioClientTransport::connect(const SocketAddress& remote, const Promise<void>& promise) {
    if (!isOpen()) {
        throw ClosedChannelException{};
    }
    if (!isRegistered() || isActive() || isConnecting() || promise.isVoid()) {
        throw std::logic_error{"connect needs a promise, and a channel that is not connected yet"};
    }
    EDDY_TRACE("doConnect", {"channel", id()}, {"to", remote.toString()});
    target_ = remote;
    startConnect(promise, kFirstPauseForRoom);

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

void NioClientTransport::startConnect(const Promise<void>& promise, Duration nextPause) {
    Socket fresh = socket().fresh(target_.family());
    SocketFile file = bindToSource(fresh);
    const std::error_code error = fresh.startConnect(target_);
    if (target_.family() == AF_UNIX && error == std::errc::resource_unavailable_try_again) {
        startAgainAfter(nextPause, promise);
        return;
    }
    requireSuccess(error);
    useSocket(std::move(fresh)).setInterestOps(Ops::Connect);
    if (source_) {
        source_->file = std::move(file);
    }
}

// The listener's queue is full. TCP would send its request again by itself. A Unix domain socket
// does not, and no event says when there is room.
void NioClientTransport::startAgainAfter(Duration pause, const Promise<void>& promise) {
    const auto startAgain = [this, alive = owner().keepAlive(), pause, promise] {
        try {
            if (!promise.future().isDone()) {
                startConnect(promise, std::min(2 * pause, kLongestPauseForRoom));
            }
        } catch (...) {
            promise.tryFailure(std::current_exception());
        }
    };
    loop()->schedule(startAgain, pause);
}

void NioClientTransport::onConnectable() {
    if (!isConnecting()) {
        return;  // another thread has given up, and its listener is on its way
    }
    const Promise<void> promise = connected_;  // a copy, since a listener may start the next try
    try {
        // Writable means only that the connect is over. The socket's error says how it went.
        requireSuccess(socket().takeError());
        const SocketAddress local = socket().localAddress();
        if (isConnectedToItself(local)) {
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
}

// It asks the kernel where the socket went, since a connect to 0.0.0.0 or :: goes to loopback.
bool NioClientTransport::isConnectedToItself(const SocketAddress& local) {
    return local.family() != AF_UNIX && local.port() == target_.port() &&
           local == socket().remoteAddress();
}

void NioClientTransport::requireSuccess(std::error_code error) const {
    if (error) {
        throw ConnectException{error, "connect " + target_.toString()};
    }
}

void NioClientTransport::dropFailedSocket() {
    if (isOpen() && !isActive() && !isConnecting()) {
        removeSourceFile();
        useSocket({});
    }
}
// lab: end attempt

SocketFile NioClientTransport::bindToSource(Socket& fresh) const {
    return source_ ? bindLocal(fresh, source_->address, target_) : SocketFile{};
}

void NioClientTransport::doClose(Task done) {
    removeSourceFile();
    NioSocketTransport::doClose(std::move(done));
}

void NioClientTransport::removeSourceFile() noexcept {
    if (source_) {
        source_->file.remove();
    }
}

void NioClientTransport::serve(OptionRequest& request) {
    request.serve(option::kConnectTimeout, timeout_);
    request.serve(
        kLocalAddress, [this] { return source_ ? source_->address : SocketAddress{}; },
        [this](const SocketAddress& local) {
            source_ = std::make_unique<Source>(Source{local, {}});
        });
    NioSocketTransport::serve(request);
}

}  // namespace eddy::detail
