#include <algorithm>

#include <eddy/ssl_context.hpp>

#include "openssl.hpp"

namespace eddy {
namespace detail {
namespace {

std::string protocolList(const std::vector<std::string>& names) {
    std::string list;
    for (const std::string& name : names) {
        if (name.empty() || name.size() > 255) {
            throw std::invalid_argument{"a protocol's name must have 1 to 255 bytes"};
        }
        list += static_cast<char>(name.size()) + name;
    }
    return list;
}

/// What both sides have in common.
std::shared_ptr<SslSettings> newSettings(const SSL_METHOD* side) {
    ERR_clear_error();
    auto settings = std::make_shared<SslSettings>();
    settings->native.reset(SSL_CTX_new(side));
    SSL_CTX* native = settings->native.get();
    requireSsl(native != nullptr, "cannot make a context");
    if (SSL_CTX_get_min_proto_version(native) < TLS1_2_VERSION) {  // the system may ask for more
        SSL_CTX_set_min_proto_version(native, TLS1_2_VERSION);
    }
    SSL_CTX_set_mode(native, SSL_MODE_RELEASE_BUFFERS);  // an idle connection holds no buffer
    SSL_CTX_set_mode(native, SSL_MODE_NO_AUTO_CHAIN);    // we send what we were given, and no more
    // Every connection has one whole handshake: never a second, and never a short one.
    SSL_CTX_set_options(native, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
    SSL_CTX_set_session_cache_mode(native, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_num_tickets(native, 0);
    return settings;
}

void trust(SSL_CTX* native, const std::string& authorities) {
    X509_STORE* store = SSL_CTX_get_cert_store(native);
    X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN);
    for (const Certificate& authority : certificatesIn(authorities, "the authorities")) {
        requireSsl(X509_STORE_add_cert(store, authority.get()) == 1 &&
                       SSL_CTX_add_client_CA(native, authority.get()) == 1,
                   "cannot trust an authority");
    }
}

bool use(SSL* connection, const Credentials& identity) {
    bool accepted = SSL_use_cert_and_key(connection, identity.chain[0].get(), identity.key.get(),
                                         nullptr, 1) == 1;
    for (std::size_t i = 1; i < identity.chain.size(); ++i) {
        accepted = accepted && SSL_add1_chain_cert(connection, identity.chain[i].get()) == 1;
    }
    return accepted;
}

/// OpenSSL calls this in a handshake, when it is about to need our certificate.
int chooseIdentity(SSL* connection, void* settings) {
    const std::vector<Credentials>& all = static_cast<const SslSettings*>(settings)->identities;
    const char* host = SSL_get_servername(connection, TLSEXT_NAMETYPE_host_name);
    const auto fit = std::ranges::find_if(all, [host](const Credentials& identity) {
        return host != nullptr &&
               X509_check_host(identity.chain[0].get(), host, 0, kHostNameRules, nullptr) == 1;
    });
    return use(connection, fit != all.end() ? *fit : all.front()) ? 1 : 0;
}

void addIdentity(SslSettings& settings, const SslIdentity& identity) {
    const Credentials& added = settings.identities.emplace_back(credentialsOf(identity));
    // A key that is too weak must show now, and not in each handshake.
    const SslOwner<SSL, SSL_free> trial{SSL_new(settings.native.get())};
    requireSsl(trial && use(trial.get(), added), "cannot use the certificate");
    SSL_CTX_set_cert_cb(settings.native.get(), chooseIdentity, &settings);
}

/// And this, if the client has offered some.
int chooseProtocol(SSL* /*connection*/, const unsigned char** chosen, unsigned char* size,
                   const unsigned char* offered, unsigned offeredSize, void* settings) {
    const std::string& ours = static_cast<const SslSettings*>(settings)->protocols;
    unsigned char* match = nullptr;
    const int outcome = SSL_select_next_proto(
        &match, size, asOctets(ours), static_cast<unsigned>(ours.size()), offered, offeredSize);
    *chosen = match;
    return outcome == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
}

}  // namespace
}  // namespace detail

SslContext SslContext::forServer(const SslServerConfig& config) {
    if (config.identities.empty()) {
        throw std::invalid_argument{"a TLS server needs at least one identity"};
    }
    const auto settings = detail::newSettings(TLS_server_method());
    SSL_CTX* native = settings->native.get();
    settings->isServer = true;
    settings->handshakeTimeout = config.handshakeTimeout;
    for (const SslIdentity& identity : config.identities) {
        detail::addIdentity(*settings, identity);
    }
    settings->protocols = detail::protocolList(config.protocols);
    if (!config.protocols.empty()) {
        SSL_CTX_set_alpn_select_cb(native, detail::chooseProtocol, settings.get());
    }
    if (config.clientAuthorities) {
        detail::trust(native, *config.clientAuthorities);
        SSL_CTX_set_verify(native, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
    }
    return SslContext{settings};
}

SslContext SslContext::forClient(const SslClientConfig& config) {
    const auto settings = detail::newSettings(TLS_client_method());
    SSL_CTX* native = settings->native.get();
    settings->handshakeTimeout = config.handshakeTimeout;
    if (config.identity) {
        detail::addIdentity(*settings, *config.identity);
    }
    const std::string offer = detail::protocolList(config.protocols);
    SSL_CTX_set_alpn_protos(native, detail::asOctets(offer), static_cast<unsigned>(offer.size()));
    if (config.authorities) {
        detail::trust(native, *config.authorities);
    } else {
        SSL_CTX_set_default_verify_paths(native);
    }
    SSL_CTX_set_verify(native, config.trustAnyone ? SSL_VERIFY_NONE : SSL_VERIFY_PEER, nullptr);
    return SslContext{settings};
}

Delay SslContext::handshakeTimeout() const noexcept {
    return settings_->handshakeTimeout;
}

}  // namespace eddy
