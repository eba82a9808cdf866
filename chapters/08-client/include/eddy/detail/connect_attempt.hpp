#pragma once

#include <memory>

#include <eddy/channel.hpp>
#include <eddy/detail/nio_transport.hpp>

namespace eddy::detail {

/// One try at one address, on a socket of its own. If it succeeds, the channel adopts the socket
/// and becomes active. If not, the channel is as it was, and another address can be tried.
class ConnectAttempt final : public Selectable {
public:
    /// What the head of a client channel calls. To abandon the attempt, fail the promise.
    static void start(Channel& channel, const SocketAddress& remote, const Promise<void>& promise);

    ConnectAttempt(Channel& channel, const SocketAddress& remote, Promise<void> promise);

private:
    void onConnectable() override;
    void closeNow() override { transport_->close(); }

    void requireSuccess(std::error_code error) const;
    void abandon();

    std::shared_ptr<NioTransport> transport_;
    SocketAddress remote_;
    Promise<void> promise_;
    Socket socket_;
    SelectionKey key_;
};

}  // namespace eddy::detail
