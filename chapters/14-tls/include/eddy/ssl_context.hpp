#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <eddy/clock.hpp>

namespace eddy {

namespace detail {
struct SslSettings;
class SslEngine;
}  // namespace detail

/// What one side proves itself with. Each is the text of a PEM file.
struct SslIdentity {
    /// Its own certificate first, and then any that lead from it towards an authority.
    std::string certificates;
    /// It must have no password.
    std::string privateKey;

    /// Throws std::system_error, naming the file.
    static SslIdentity fromFiles(const std::string& certificatesPath, const std::string& keyPath);
};

/// The text of a PEM file, of at most 4 MiB. Throws std::system_error, naming it.
std::string readPemFile(const std::string& path);

struct SslServerConfig {
    /// A client gets the first that is for the host which it names (SNI). If none is, or it names
    /// no host, it gets the first of all.
    std::vector<SslIdentity> identities;
    /// What may run inside TLS (ALPN), such as "http/1.1". The first that the client offers too is
    /// chosen. A client that offers only others is refused; one that offers none is not.
    std::vector<std::string> protocols;
    /// Certificates in PEM. With these, each client must prove an identity that one has signed.
    std::optional<std::string> clientAuthorities;
    /// For the whole handshake, from when the channel is active. Zero for none.
    Delay handshakeTimeout = std::chrono::seconds{10};
};

struct SslClientConfig {
    /// Certificates in PEM, to trust in place of the system's. None need have signed itself.
    std::optional<std::string> authorities;
    /// What to offer the server (ALPN).
    std::vector<std::string> protocols;
    /// For a server that asks for one.
    std::optional<SslIdentity> identity;
    /// Believes any certificate. Whoever is on the way can then read and change everything.
    bool trustAnyone = false;
    Delay handshakeTimeout = std::chrono::seconds{10};
};

/// The settings that many connections share. It is slow to make, so make one and copy it, which is
/// cheap. It never changes, and any thread may use it.
///
/// Both sides speak TLS 1.2 and 1.3. A certificate is believed only if it is in date, is meant for
/// its side, and leads to a trusted authority through others that may sign. A server's must also
/// have the host's name, or its IP address, among its alternative names. There a `*` may stand for
/// the whole of the first label, and for nothing else.
///
/// A certificate or key that cannot be used throws SslException, and any other mistake
/// std::invalid_argument.
class SslContext {
public:
    static SslContext forServer(const SslServerConfig& config);
    static SslContext forClient(const SslClientConfig& config = {});

    Delay handshakeTimeout() const noexcept;

private:
    friend class detail::SslEngine;

    explicit SslContext(std::shared_ptr<const detail::SslSettings> settings) noexcept
        : settings_{std::move(settings)} {}

    std::shared_ptr<const detail::SslSettings> settings_;
};

/// What a handshake has agreed. Whatever it has not is empty.
struct SslSession {
    /// Such as "TLSv1.3" and "TLS_AES_256_GCM_SHA384".
    std::string version;
    std::string cipherSuite;
    std::string applicationProtocol;
    /// The host that the client named.
    std::string serverName;
    /// Whom the peer's certificate is for, such as "CN=alice".
    std::string peerSubject;
};

}  // namespace eddy
