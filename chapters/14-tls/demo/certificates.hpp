#pragma once

#include <chrono>
#include <optional>
#include <string>

#include <eddy/ssl_context.hpp>

namespace eddy::ch14 {

struct CertificateRequest {
    /// Whom it is for. Its subject is "CN=" and this.
    std::string commonName = "Eddy";
    /// Its alternative names, as OpenSSL's settings spell them. It may be empty.
    std::string hosts = "DNS:localhost,IP:127.0.0.1,IP:::1";
    /// Whether it may sign others.
    bool isAuthority = false;
    /// Such as "serverAuth" or "clientAuth". With none, it is for any use.
    std::string usage;
    /// When it starts and ends, from now.
    std::chrono::hours from{-24};
    std::chrono::hours until{30 * 24};
};

/// A new key and its certificate, which `signer` has signed, or else the key itself. The signer's
/// own certificates follow it, so that they make a chain.
SslIdentity makeIdentity(const CertificateRequest& request = {},
                         const std::optional<SslIdentity>& signer = std::nullopt);

/// One that signs itself and others, and is for no host.
SslIdentity makeAuthority(const std::string& name = "Eddy's authority");

}  // namespace eddy::ch14
