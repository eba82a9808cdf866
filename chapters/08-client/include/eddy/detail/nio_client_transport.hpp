#pragma once

#include <chrono>
#include <memory>

#include <eddy/detail/nio_socket_transport.hpp>
#include <eddy/detail/socket_file.hpp>

namespace eddy::detail {

/// A connection's transport that starts with no socket, and connects. Each try has a new socket,
/// since one that has failed cannot be used again, and the next address may be of another family.
class NioClientTransport final : public NioSocketTransport {
public:
    explicit NioClientTransport(TransportOwner& owner) : NioSocketTransport{owner, {}} {}

    /// If it succeeds, the transport becomes active. If not, it is as it was, and another address
    /// can be tried. To abandon the try, fail the promise.
    void connect(const SocketAddress& remote, const Promise<void>& promise) override;

    void serve(OptionRequest& request) override;

private:
    /// Where to connect from.
    struct Source {
        SocketAddress address;
        SocketFile file;
    };

    void onConnectable() override;
    void doClose(Task done) override;
    SocketFile bindToSource(Socket& fresh) const;
    void removeSourceFile() noexcept;

    // lab: begin state
    void startConnect(const Promise<void>& promise, Duration nextPause);
    void startAgainAfter(Duration pause, const Promise<void>& promise);
    bool isConnecting() const { return !connected_.isVoid() && !connected_.future().isDone(); }
    bool isConnectedToItself(const SocketAddress& local);
    void requireSuccess(std::error_code error) const;
    void dropFailedSocket();

    Promise<void> connected_;
    // lab: end state
    Delay timeout_ = std::chrono::seconds{30};
    SocketAddress target_;
    std::unique_ptr<Source> source_;  // null if the kernel is to choose
};

}  // namespace eddy::detail
