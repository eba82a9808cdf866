#include "tls_peer.hpp"

#include <eddy/ssl_exceptions.hpp>

namespace eddy::ch14 {

TlsPeer& TlsPeer::handshake() {
    while (!engine_.handshake()) {
        peer_.send(engine_.takeOutput().view());
        awaitInput();
    }
    peer_.send(engine_.takeOutput().view());
    return *this;
}

void TlsPeer::awaitInput() {
    const std::string bytes = peer_.receiveSome();
    if (bytes.empty()) {
        throw SslTruncatedException{};
    }
    engine_.receive(ByteBuf::copyOf(bytes));
}

void TlsPeer::send(std::string_view text) {
    engine_.wrap(text, ByteBufAllocator::unpooled());
    peer_.send(engine_.takeOutput().view());
}

void TlsPeer::sendCloseNotify() {
    engine_.closeOutbound();
    peer_.send(engine_.takeOutput().view());
}

std::string TlsPeer::receive(std::size_t size) {
    ByteBuf text;
    engine_.unwrap(text);
    while (text.readableBytes() < size && !engine_.isInboundDone()) {
        awaitInput();
        engine_.unwrap(text);
    }
    return text.toString();
}

}  // namespace eddy::ch14
