#pragma once

// What this layer's sources share of OpenSSL. No public header includes it.

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <eddy/ssl_context.hpp>

namespace eddy::detail {

/// One of OpenSSL's objects, and the function that frees it.
template <typename Object, auto Free>
struct Freeing {
    void operator()(Object* object) const noexcept { Free(object); }
};
template <typename Object, auto Free>
using SslOwner = std::unique_ptr<Object, Freeing<Object, Free>>;

using Certificate = SslOwner<X509, X509_free>;
using PrivateKey = SslOwner<EVP_PKEY, EVP_PKEY_free>;

/// Only a certificate's alternative names count, and "w*.example" is no wildcard.
constexpr unsigned kHostNameRules =
    X509_CHECK_FLAG_NEVER_CHECK_SUBJECT | X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS;

/// An SslIdentity that has been read, and whose key fits its first certificate.
struct Credentials {
    std::vector<Certificate> chain;
    PrivateKey key;
};

/// What an SslContext holds.
struct SslSettings {
    SslOwner<SSL_CTX, SSL_CTX_free> native;
    bool isServer = false;
    std::vector<Credentials> identities;
    /// As they are sent: each name has a byte before it, with its length.
    std::string protocols;
    Delay handshakeTimeout = Duration::zero();
};

/// Why this thread's last call failed. It leaves the thread's queue of errors empty.
std::string takeOpenSslError();

/// Throws an SslException, which says "`failure`: OpenSSL's reason", unless `succeeded`.
void requireSsl(bool succeeded, const std::string& failure);

/// Such as "CN=alice,O=Acme".
std::string subjectOf(const X509* certificate);

/// These throw SslException. `whose` is for its message, such as "the authorities".
std::vector<Certificate> certificatesIn(std::string_view pem, const std::string& whose);
Credentials credentialsOf(const SslIdentity& identity);

/// What `print` writes to the BIO that it is given.
template <typename Print>
std::string printedBy(Print print) {
    const SslOwner<BIO, BIO_free> bio{BIO_new(BIO_s_mem())};
    requireSsl(bio && print(bio.get()) >= 0, "cannot print");
    std::string text(BIO_ctrl_pending(bio.get()), '\0');
    BIO_read(bio.get(), text.data(), static_cast<int>(text.size()));
    return text;
}

inline const unsigned char* asOctets(std::string_view text) noexcept {
    return reinterpret_cast<const unsigned char*>(text.data());
}

}  // namespace eddy::detail
