#include "tls_fixture.hpp"

namespace eddy::testing {
namespace {

// `makeIdentity` and `makeAuthority` are in demo/certificates.hpp. A `Meeting` is a handshake
// between two contexts: see tests/tls_fixture.hpp.

// lab: begin tests
bool isBelieved(const SslIdentity& identity, const std::string& host = "localhost") {
    return Meeting{SslContext::forServer({.identities = {identity}}), pki().client, host}
        .hasSucceeded();
}

SslIdentity forHosts(const std::string& hosts, const std::string& name = "Eddy") {
    return makeIdentity({.commonName = name, .hosts = hosts}, pki().authority);
}

TEST_CASE("a certificate must be in date, for a server, and signed") {
    CHECK(isBelieved(pki().identity));
    CHECK_FALSE(isBelieved(makeIdentity({.from = 1h}, pki().authority)));
    CHECK_FALSE(isBelieved(makeIdentity({.usage = "clientAuth"}, pki().authority)));
    CHECK_FALSE(Meeting{pki().server, SslContext::forClient()}.hasSucceeded());
    CHECK(isBelieved(makeIdentity(
        {}, makeIdentity({.commonName = "between", .isAuthority = true}, pki().authority))));
}

TEST_CASE("only an alternative name fits a host") {
    CHECK_FALSE(isBelieved(forHosts("", "localhost")));
    CHECK_FALSE(isBelieved(forHosts("DNS:w*.a.example"), "www.a.example"));
    CHECK_FALSE(isBelieved(forHosts("DNS:*.a.example"), "x.y.a.example"));
    CHECK_FALSE(isBelieved(forHosts("IP:10.0.0.1"), "10.0.0.2"));
}

TEST_CASE("a host that no identity is for gets the first") {
    const auto server =
        SslContext::forServer({.identities = {forHosts("DNS:one", "A"), forHosts("DNS:two", "B")}});
    const auto careless = SslContext::forClient({.trustAnyone = true});
    CHECK(Meeting{server, careless, "three"}.client.session().peerSubject == "CN=A");
}

TEST_CASE("the server's order decides the protocol, and there must be one") {
    const auto server =
        SslContext::forServer({.identities = {pki().identity}, .protocols = {"a", "b"}});
    const auto offering = [](const Lines& names) {
        return SslContext::forClient({.protocols = names, .trustAnyone = true});
    };
    CHECK(Meeting{server, offering({"b", "a"})}.client.session().applicationProtocol == "a");
    CHECK_FALSE(Meeting{server, offering({"c"})}.hasSucceeded());
}

TEST_CASE("a client must prove an identity, and not any") {
    const auto server = SslContext::forServer(
        {.identities = {pki().identity}, .clientAuthorities = makeAuthority("staff").certificates});
    CHECK_FALSE(Meeting{server, pki().client}.hasSucceeded());
    const auto outsider = SslContext::forClient({.identity = pki().identity, .trustAnyone = true});
    CHECK_FALSE(Meeting{server, outsider}.hasSucceeded());
}
// lab: end tests

}  // namespace
}  // namespace eddy::testing
