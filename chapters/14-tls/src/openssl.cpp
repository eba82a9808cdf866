#include "openssl.hpp"

#include <eddy/ssl_exceptions.hpp>

namespace eddy::detail {
namespace {

// OpenSSL 3 would free its tables at exit, and a loop may outlive `main`.
[[maybe_unused]] const int kInitialised = OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);

}  // namespace

std::string takeOpenSslError() {
    const char* reason = ERR_reason_error_string(ERR_peek_error());
    ERR_clear_error();
    return reason != nullptr ? reason : "OpenSSL gives no reason";
}

void requireSsl(bool succeeded, const std::string& failure) {
    if (!succeeded) {
        throw SslException{failure + ": " + takeOpenSslError()};
    }
}

std::string subjectOf(const X509* certificate) {
    return printedBy([certificate](BIO* text) {
        return X509_NAME_print_ex(text, X509_get_subject_name(certificate), 0,
                                  XN_FLAG_RFC2253 & ~ASN1_STRFLGS_ESC_MSB);
    });
}

}  // namespace eddy::detail
