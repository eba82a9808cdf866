#include "certificates.hpp"

#include <openssl/pem.h>

#include <random>

#include "../src/openssl.hpp"

namespace eddy::ch14 {
namespace {

using namespace detail;

void require(bool succeeded) {
    requireSsl(succeeded, "cannot make a certificate");
}

void describeIn(X509* certificate, const CertificateRequest& request) {
    const SslOwner<X509_NAME, X509_NAME_free> name{X509_NAME_new()};
    const auto seconds = [](std::chrono::seconds time) { return time.count(); };
    require(name && X509_set_version(certificate, X509_VERSION_3) == 1);
    require(ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate),
                                    std::uint64_t{std::random_device{}()} + 1) == 1);
    require(X509_gmtime_adj(X509_getm_notBefore(certificate), seconds(request.from)) != nullptr);
    require(X509_gmtime_adj(X509_getm_notAfter(certificate), seconds(request.until)) != nullptr);
    require(X509_NAME_add_entry_by_NID(name.get(), NID_commonName, MBSTRING_UTF8,
                                       asOctets(request.commonName),
                                       static_cast<int>(request.commonName.size()), -1, 0) == 1);
    require(X509_set_subject_name(certificate, name.get()) == 1);
}

void addExtensions(X509* certificate, X509* issuer, const CertificateRequest& request) {
    X509V3_CTX context{};
    X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
    const auto add = [&](int kind, const std::string& value) {
        if (!value.empty()) {
            const SslOwner<X509_EXTENSION, X509_EXTENSION_free> extension{
                X509V3_EXT_conf_nid(nullptr, &context, kind, value.c_str())};
            require(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
        }
    };
    add(NID_basic_constraints, request.isAuthority ? "critical,CA:TRUE" : "critical,CA:FALSE");
    add(NID_key_usage, request.isAuthority ? "critical,keyCertSign" : "");
    add(NID_ext_key_usage, request.usage);
    add(NID_subject_alt_name, request.hosts);
    add(NID_subject_key_identifier, "hash");
    add(NID_authority_key_identifier, "keyid");
}

}  // namespace

SslIdentity makeIdentity(const CertificateRequest& request,
                         const std::optional<SslIdentity>& signer) {
    const PrivateKey key{EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256")};
    const Certificate made{X509_new()};
    require(key && made && X509_set_pubkey(made.get(), key.get()) == 1);
    describeIn(made.get(), request);

    const Credentials above = signer ? credentialsOf(*signer) : Credentials{};
    X509* issuer = signer ? above.chain[0].get() : made.get();
    require(X509_set_issuer_name(made.get(), X509_get_subject_name(issuer)) == 1);
    addExtensions(made.get(), issuer, request);
    require(X509_sign(made.get(), signer ? above.key.get() : key.get(), EVP_sha256()) > 0);

    const auto printCertificate = [&](BIO* text) { return PEM_write_bio_X509(text, made.get()); };
    const auto printKey = [&](BIO* text) {
        return PEM_write_bio_PrivateKey(text, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
    };
    return {printedBy(printCertificate) + (signer ? signer->certificates : ""),
            printedBy(printKey)};
}

SslIdentity makeAuthority(const std::string& name) {
    return makeIdentity({.commonName = name, .hosts = "", .isAuthority = true});
}

}  // namespace eddy::ch14
