#include <array>

#include <eddy/detail/codec_support.hpp>
#include <eddy/detail/messages.hpp>
#include <eddy/detail/ssl_engine.hpp>
#include <eddy/ssl_exceptions.hpp>

#include "openssl.hpp"

namespace eddy::detail {
namespace {

constexpr std::size_t kMostInARecord = 16384;
constexpr std::size_t kUsualRecordOverhead = 32;

}  // namespace

SslEngine::SslEngine(SslContext context, const std::optional<std::string>& host)
    : context_{std::move(context)}, ssl_{SSL_new(context_.settings_->native.get()), SSL_free} {
    if (context_.settings_->isServer == host.has_value()) {
        throw std::invalid_argument{host ? "a TLS server takes no host name"
                                         : "a TLS client needs the name of its server's host"};
    }
    BIO* bio = ssl_ ? wire_.newBio() : nullptr;
    requireSsl(bio != nullptr, "cannot make a connection");
    SSL_set_bio(native(), bio, bio);  // which takes it over
    if (host) {
        SSL_set_connect_state(native());
        expectHost(*host);
    } else {
        SSL_set_accept_state(native());
    }
}

void SslEngine::expectHost(std::string host) {
    if (host.ends_with('.')) {
        host.pop_back();  // the same host, and no certificate spells it so
    }
    // To OpenSSL no name means no check, and ".example" means any host under it.
    if (host.empty() || host.starts_with('.') || host.size() > 253 ||
        host.find('\0') != std::string::npos) {
        throw std::invalid_argument{quote(host) + " is not a host's name"};
    }
    X509_VERIFY_PARAM* checks = SSL_get0_param(native());
    if (X509_VERIFY_PARAM_set1_ip_asc(checks, host.c_str()) == 1) {
        return;  // an address is checked, but is never sent as a name
    }
    X509_VERIFY_PARAM_set_hostflags(checks, kHostNameRules);
    if (X509_VERIFY_PARAM_set1_host(checks, host.data(), host.size()) != 1 ||
        SSL_ctrl(native(), SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, host.data()) !=
            1) {
        throw std::invalid_argument{quote(host) + " is not a host's name that OpenSSL takes"};
    }
}

/// Makes one of OpenSSL's calls. False if there is no more input for it, for now or for good.
template <typename Call>
bool SslEngine::attempt(Call call) {
    rethrowIfAny(failure_);
    ERR_clear_error();  // the queue is the thread's, so another's error may be in it
    const int outcome = SSL_get_error(native(), call());
    const bool isCloseNotify = outcome == SSL_ERROR_ZERO_RETURN;
    if (isCloseNotify && established_) {
        inboundDone_ = true;
    } else if (outcome != SSL_ERROR_NONE && outcome != SSL_ERROR_WANT_READ) {
        const std::string why = isCloseNotify ? "the peer gave up" : whyItFailed();
        failure_ = established_ ? std::make_exception_ptr(SslException{why})
                                : std::make_exception_ptr(SslHandshakeException{why});
        std::rethrow_exception(failure_);
    }
    return outcome == SSL_ERROR_NONE;
}

std::string SslEngine::whyItFailed() const {
    const bool wasCertificate =
        ERR_GET_REASON(ERR_peek_last_error()) == SSL_R_CERTIFICATE_VERIFY_FAILED;
    const std::string reason = takeOpenSslError();
    const std::string detail = X509_verify_cert_error_string(SSL_get_verify_result(native()));
    return wasCertificate ? "the peer's certificate is refused: " + detail : reason;
}

void SslEngine::receive(ByteBuf bytes) {
    if (wire_.input.isReadable()) {
        wire_.input.writeBytes(bytes);
    } else {
        wire_.input = std::move(bytes);
    }
}

bool SslEngine::handshake() {
    established_ = attempt([this] { return SSL_do_handshake(native()); });
    return established_;
}

void SslEngine::unwrap(ByteBuf& plain) {
    std::array<char, kMostInARecord> record;
    std::size_t size = 0;
    const auto read = [&] { return SSL_read_ex(native(), record.data(), record.size(), &size); };
    while (!inboundDone_ && wire_.input.isReadable() && attempt(read)) {
        plain.writeBytes({record.data(), size});
    }
    wire_.input = {};
}

void SslEngine::wrap(std::string_view plain, ByteBufAllocator& allocator) {
    if (plain.empty()) {
        return;
    }
    if (!wire_.output.isReadable()) {
        const std::size_t records = (plain.size() / kMostInARecord) + 1;
        wire_.output = allocator.buffer(plain.size() + (records * kUsualRecordOverhead));
    }
    std::size_t size = 0;
    if (!attempt([&] { return SSL_write_ex(native(), plain.data(), plain.size(), &size); })) {
        throw SslException{"cannot write: " + whyItFailed()};
    }
}

void SslEngine::closeOutbound() {
    // It returns 0 for "sent, and the peer's has yet to come".
    attempt([this] { return SSL_shutdown(native()) >= 0 ? 1 : -1; });
}

bool SslEngine::isOutboundDone() const noexcept {
    return (SSL_get_shutdown(native()) & SSL_SENT_SHUTDOWN) != 0;
}

SslSession SslEngine::session() const {
    const unsigned char* protocol = nullptr;
    unsigned size = 0;
    SSL_get0_alpn_selected(native(), &protocol, &size);
    const char* host = SSL_get_servername(native(), TLSEXT_NAMETYPE_host_name);
    const X509* peer = SSL_get0_peer_certificate(native());
    return {.version = SSL_get_version(native()),
            .cipherSuite = SSL_CIPHER_standard_name(SSL_get_current_cipher(native())),
            .applicationProtocol = {protocol, protocol + size},
            .serverName = host != nullptr ? host : "",
            .peerSubject = peer != nullptr ? subjectOf(peer) : ""};
}

}  // namespace eddy::detail
