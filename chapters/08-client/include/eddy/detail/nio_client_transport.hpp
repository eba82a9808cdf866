#pragma once

#include <chrono>

#include <eddy/detail/nio_socket_transport.hpp>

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
    void onConnectable() override;

    bool isConnecting() const { return !connected_.isVoid() && !connected_.future().isDone(); }
    void requireSuccess(std::error_code error) const;
    void dropFailedSocket();

    Delay timeout_ = std::chrono::seconds{30};
    SocketAddress target_;
    Promise<void> connected_;
};

}  // namespace eddy::detail
