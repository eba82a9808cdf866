#include "blocking_handshake.hpp"

#include <openssl/ssl.h>
#include <poll.h>

#include <eddy/detail/ssl_engine.hpp>

#include "support/peer.hpp"

namespace eddy::ch14 {

void BlockingHandshake::channelActive(ChannelHandlerContext& ctx) {
    const detail::SslEngine engine{context_, std::nullopt};  // only for its certificate
    SSL* ssl = engine.native();
    const int socket = ctx.channel().unsafe().fd();
    SSL_set_fd(ssl, socket);
    while (SSL_get_error(ssl, SSL_accept(ssl)) == SSL_ERROR_WANT_READ &&
           support::waitFor(socket, POLLIN)) {
    }
}

}  // namespace eddy::ch14
