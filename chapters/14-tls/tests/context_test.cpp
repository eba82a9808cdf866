#include <openssl/ssl.h>

#include "tls_fixture.hpp"

namespace eddy::testing {
namespace {

SslContext serverWith(const SslIdentity& identity) {
    return SslContext::forServer({.identities = {identity}});
}

SslIdentity signedFor(const std::string& hosts, const std::string& name = "Eddy") {
    return makeIdentity({.commonName = name, .hosts = hosts}, pki().authority);
}

/// What the usual client says of a server that has `identity`.
std::string verdictOn(const SslIdentity& identity, const std::string& host = "localhost") {
    return Meeting{serverWith(identity), pki().client, host}.clientSays;
}

TEST_CASE("a client refuses each kind of bad certificate, and says which") {
    const SslIdentity& root = pki().authority;
    const std::vector<std::pair<SslIdentity, std::string>> kinds{
        {makeIdentity(), "self-signed certificate"},
        {makeIdentity({}, makeAuthority("other")), "self-signed certificate in certificate chain"},
        {makeIdentity({.from = -48h, .until = -1h}, root), "has expired"},
        {makeIdentity({.from = 1h}, root), "not yet valid"},
        {makeIdentity({.usage = "clientAuth"}, root), "certificate purpose"},
        {makeIdentity({}, signedFor("DNS:thief", "no authority")), "certificate is refused"},
        {signedFor("DNS:elsewhere"), "hostname mismatch"},
        {signedFor("", "localhost"), "hostname mismatch"},
    };
    for (const auto& [identity, reason] : kinds) {
        const std::string verdict = verdictOn(identity);
        CAPTURE(verdict);
        CHECK(verdict.starts_with("SslHandshakeException: the peer's certificate is refused"));
        CHECK(contains(verdict, reason));
        const auto careless = SslContext::forClient({.trustAnyone = true});
        CHECK(Meeting{serverWith(identity), careless}.hasSucceeded());
    }
}

TEST_CASE("by default a client trusts only the system's authorities") {
    CHECK(contains(Meeting{pki().server, SslContext::forClient()}.clientSays, "is refused"));
}

TEST_CASE("a chain may pass through other authorities, if the server sends them") {
    SslIdentity identity = makeIdentity(
        {}, makeIdentity({.commonName = "between", .isAuthority = true}, pki().authority));
    CHECK(verdictOn(identity) == "no error");
    identity.certificates.resize(identity.certificates.find("-----BEGIN", 1));
    CHECK(contains(verdictOn(identity), "unable to get local issuer"));
}

TEST_CASE("to trust an intermediate is not to trust the rest of what its root has signed") {
    const SslIdentity between =
        makeIdentity({.commonName = "between", .isAuthority = true}, pki().authority);
    const auto client = SslContext::forClient({.authorities = between.certificates.substr(
                                                   0, between.certificates.find("-----BEGIN", 1))});
    CHECK(Meeting{serverWith(makeIdentity({}, between)), client}.hasSucceeded());
    CHECK(contains(Meeting{pki().server, client}.clientSays, "is refused"));
}

TEST_CASE("a server names the authorities that it accepts, and sends none as its own") {
    SslIdentity alone = pki().identity;
    alone.certificates.resize(alone.certificates.find("-----BEGIN", 1));
    const Meeting both{SslContext::forServer(
        {.identities = {alone}, .clientAuthorities = pki().authority.certificates})};
    CHECK(sk_X509_NAME_num(SSL_get_client_CA_list(both.client.native())) == 1);
    CHECK(sk_X509_num(SSL_get_peer_cert_chain(both.client.native())) == 1);
}

TEST_CASE("a name fits in any case, a wildcard is one whole label, and an address is no name") {
    const SslIdentity identity = signedFor("DNS:*.a.example,DNS:w*.b.example,DNS:10.0.0.1,IP:::1");
    for (const char* host : {"x.a.example", "X.A.example.", "::1"}) {
        CHECK_MESSAGE(verdictOn(identity, host) == "no error", host);
    }
    for (const char* host : {"a.example", "y.x.a.example", "www.b.example", "10.0.0.1", "::2"}) {
        CHECK_MESSAGE(contains(verdictOn(identity, host), "mismatch"), host);
    }
    CHECK(Meeting{pki().server, pki().client, "127.0.0.1"}.server.session().serverName == "");
}

TEST_CASE("a client must name a host, and a server must not") {
    for (const std::string& host : Lines{"", ".", ".example", {"a\0b", 3}, std::string(254, 'a')}) {
        CHECK_THROWS_AS(SslHandler(pki().client, host), std::invalid_argument);
    }
    CHECK_THROWS_AS(SslHandler{pki().client}, std::invalid_argument);
    CHECK_THROWS_AS(SslHandler(pki().server, "localhost"), std::invalid_argument);
}

TEST_CASE("a server picks its identity by the client's host, or else takes its first") {
    const auto server = SslContext::forServer(
        {.identities = {signedFor("DNS:a.example", "A"), signedFor("DNS:*.b.example", "Bé")}});
    const auto subjectFor = [&server](const std::string& host) {
        return Meeting{server, SslContext::forClient({.trustAnyone = true}), host}
            .client.session()
            .peerSubject;
    };
    CHECK(subjectFor("www.b.example") == "CN=Bé");
    CHECK(subjectFor("a.example") == "CN=A");
    CHECK(subjectFor("c.example") == "CN=A");
    CHECK(subjectFor("127.0.0.1") == "CN=A");
}

TEST_CASE("the server's order decides the protocol") {
    const auto server =
        SslContext::forServer({.identities = {pki().identity}, .protocols = {"new", "old"}});
    const auto offering = [](const Lines& names) {
        return SslContext::forClient(
            {.authorities = pki().authority.certificates, .protocols = names});
    };
    CHECK(Meeting{server, offering({"old", "new"})}.client.session().applicationProtocol == "new");
    CHECK(Meeting{server, offering({"x", "old"})}.server.session().applicationProtocol == "old");
    CHECK(Meeting{server, offering({})}.hasSucceeded());
    CHECK(Meeting{pki().server, offering({"x"})}.client.session().applicationProtocol == "");
    CHECK(contains(Meeting{server, offering({"x"})}.clientSays, "no application protocol"));
    CHECK_THROWS_AS(offering({""}), std::invalid_argument);
}

TEST_CASE("a server can require a client's certificate, in either version") {
    const SslIdentity staff = makeAuthority("staff");
    const auto server = SslContext::forServer(
        {.identities = {pki().identity}, .clientAuthorities = staff.certificates});
    for (const int version : {TLS1_2_VERSION, TLS1_3_VERSION}) {
        const auto meet = [&](const std::optional<SslIdentity>& own) {
            return Meeting{server,
                           SslContext::forClient(
                               {.authorities = pki().authority.certificates, .identity = own}),
                           "localhost", [version](Meeting& both) {
                               SSL_set_max_proto_version(both.client.native(), version);
                           }};
        };
        const Meeting alice = meet(makeIdentity({.commonName = "alice", .hosts = ""}, staff));
        REQUIRE(alice.hasSucceeded());
        CHECK(alice.server.session().peerSubject == "CN=alice");
        CHECK(contains(meet({}).serverSays, "did not return a certificate"));
        CHECK(contains(meet(pki().identity).serverSays, "certificate is refused"));
        CHECK(contains(meet(pki().identity).clientSays, "unknown ca"));
    }
}

TEST_CASE("TLS 1.2 is the oldest, even where OpenSSL would allow less") {
    const auto meetAt = [](int version, SslEngine Meeting::* old) {
        return Meeting{pki().server, pki().client, "localhost", [=](Meeting& both) {
                           SSL_set_security_level(both.client.native(), 0);
                           SSL_set_security_level(both.server.native(), 0);
                           SSL_set_min_proto_version((both.*old).native(), version);
                           SSL_set_max_proto_version((both.*old).native(), version);
                       }};
    };
    CHECK(meetAt(TLS1_2_VERSION, &Meeting::client).server.session().version == "TLSv1.2");
    CHECK(contains(meetAt(TLS1_1_VERSION, &Meeting::client).serverSays, "unsupported protocol"));
    CHECK(contains(meetAt(TLS1_1_VERSION, &Meeting::server).clientSays, "protocol"));
}

TEST_CASE("PEM works as editors save it, and in one file") {
    std::string saved = "\xef\xbb\xbf";
    for (const char letter : pki().identity.privateKey + "Zoë's\n" + pki().identity.certificates) {
        saved += letter == '\n' ? "\r\n" : std::string{letter};
    }
    CHECK(verdictOn({saved, saved}) == "no error");
    CHECK(verdictOn({"\xef\xbb\xbf" + pki().identity.certificates, saved}) == "no error");
}

TEST_CASE("an identity that cannot be used says why") {
    const auto& [certificates, key] = pki().identity;
    const auto says = [](const SslIdentity& identity, const std::string& reason) {
        const std::string error = errorFrom([&identity] { serverWith(identity); });
        CHECK_MESSAGE((error.starts_with("SslException") && contains(error, reason)), error);
    };
    says({"", key}, "there is no certificate in the chain");
    says({key, certificates}, "there is no certificate in the chain");
    says({certificates.substr(0, certificates.size() - 99), key}, "certificate 2 of the chain");
    says({certificates, ""}, "must be whole PEM text");
    says({certificates, pki().authority.privateKey}, "not that of the first certificate, CN=");
    CHECK_THROWS_AS(SslContext::forServer({}), std::invalid_argument);
    CHECK_THROWS_AS(SslContext::forClient({.authorities = ""}), SslException);
    CHECK(contains(errorFrom([] { readPemFile("/no/such"); }), "/no/such: No such file"));
    CHECK(contains(errorFrom([] { readPemFile("/"); }), "Is a directory"));
    CHECK(contains(errorFrom([] { readPemFile("/dev/zero"); }), "/dev/zero: File too large"));
}

}  // namespace
}  // namespace eddy::testing
