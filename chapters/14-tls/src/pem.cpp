// Certificates and keys, from files and from text.

#include <fcntl.h>
#include <openssl/pem.h>
#include <unistd.h>

#include <array>

#include <eddy/detail/file_descriptor.hpp>
#include <eddy/errors.hpp>
#include <eddy/ssl_exceptions.hpp>

#include "openssl.hpp"

namespace eddy {
namespace detail {
namespace {

constexpr std::size_t kLargestPemFile = std::size_t{4} << 20U;

SslOwner<BIO, BIO_free> readerOf(std::string_view pem) {
    ERR_clear_error();
    return SslOwner<BIO, BIO_free>{
        BIO_new_mem_buf(pem.empty() ? "" : pem.data(), static_cast<int>(pem.size()))};
}

// Left to itself, OpenSSL would ask at the terminal.
int refusePassword(char* /*room*/, int /*size*/, int /*isWriting*/, void* /*data*/) {
    return -1;
}

}  // namespace

std::vector<Certificate> certificatesIn(std::string_view pem, const std::string& whose) {
    const auto reader = readerOf(pem);
    std::vector<Certificate> found;
    while (X509* next = PEM_read_bio_X509(reader.get(), nullptr, refusePassword, nullptr)) {
        found.emplace_back(next);
    }
    requireSsl(ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE,
               "certificate " + std::to_string(found.size() + 1) + " of " + whose + " is damaged");
    ERR_clear_error();
    if (found.empty()) {
        throw SslException{"there is no certificate in " + whose +
                           ": expected PEM text, with a line -----BEGIN CERTIFICATE-----"};
    }
    return found;
}

Credentials credentialsOf(const SslIdentity& identity) {
    Credentials read{certificatesIn(identity.certificates, "the chain")};
    const auto reader = readerOf(identity.privateKey);
    read.key.reset(PEM_read_bio_PrivateKey(reader.get(), nullptr, refusePassword, nullptr));
    const bool fits = read.key && X509_check_private_key(read.chain[0].get(), read.key.get()) == 1;
    ERR_clear_error();
    if (!read.key) {
        throw SslException{"the private key for " + subjectOf(read.chain[0].get()) +
                           " must be whole PEM text, with no password"};
    }
    if (!fits) {
        throw SslException{"the private key is not that of the first certificate, " +
                           subjectOf(read.chain[0].get())};
    }
    return read;
}

}  // namespace detail

std::string readPemFile(const std::string& path) {
    const auto file =
        detail::FileDescriptor::from("open " + path, ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::string text;
    std::array<char, 4096> room{};
    while (const ssize_t size = ::read(file.number(), room.data(), room.size())) {
        if (size < 0) {
            detail::throwErrno("read " + path);
        }
        if (text.append(room.data(), static_cast<std::size_t>(size)).size() >
            detail::kLargestPemFile) {
            throw std::system_error{std::make_error_code(std::errc::file_too_large), path};
        }
    }
    return text;
}

SslIdentity SslIdentity::fromFiles(const std::string& certificatesPath,
                                   const std::string& keyPath) {
    SslIdentity identity;  // not in braces, where GCC 11 leaks the first if the second throws
    identity.certificates = readPemFile(certificatesPath);
    identity.privateKey = readPemFile(keyPath);
    return identity;
}

}  // namespace eddy
