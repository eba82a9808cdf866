#pragma once

#include <eddy/detail/ssl_engine.hpp>

#include "support/peer.hpp"

namespace eddy::ch14 {

/// A TLS client for demos and tests, with calls that block. Any may throw SslException.
class TlsPeer {
public:
    /// Connects, and says nothing yet.
    TlsPeer(const SocketAddress& server, const SslContext& context,
            const std::string& host = "localhost", int receiveBuffer = 0)
        : peer_{server, receiveBuffer}, engine_{context, host} {}

    TlsPeer& handshake();
    void send(std::string_view text);
    void sendCloseNotify();

    /// At least `size` bytes, or all up to the close_notify if that comes first.
    std::string receive(std::size_t size);
    std::string receiveAll() { return receive(std::string::npos); }

    support::Peer& peer() noexcept { return peer_; }
    SslSession session() const { return engine_.session(); }

private:
    void awaitInput();

    support::Peer peer_;
    detail::SslEngine engine_;
};

}  // namespace eddy::ch14
