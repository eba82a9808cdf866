#include <iostream>
#include <thread>

#include <eddy/tls.hpp>

#include "basic_handlers.hpp"
#include "blocking_handshake.hpp"
#include "certificates.hpp"
#include "proxy.hpp"
#include "published_certificate.hpp"
#include "site_command.hpp"
#include "support/journal.hpp"
#include "support/screen.hpp"
#include "tls_peer.hpp"

namespace eddy::ch14 {
namespace {

using namespace support;

constexpr const char* kHost = "bank.example";
constexpr const char* kPassword = "open-sesame";
constexpr std::string_view kLogin = "LOGIN alice open-sesame\n";

/// A peer that fails at TLS is no fault of the server's, so it is not worth a line of the log.
class IgnoreTlsFailures final : public ChannelHandler {
public:
    void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override {
        if (!holds<SslException>(cause)) {
            ctx.fireExceptionCaught(cause);
        }
    }
};

ChannelInitializer::Function tlsWith(const SslContext& context) {
    return [context](Channel& child) {
        child.pipeline().addLast<SslHandler>(context).addLast<IgnoreTlsFailures>();
    };
}

void noTls(Channel& /*child*/) {}

/// Notes all that a client sends, and passes it on.
class Eavesdropper final : public ChannelHandler {
public:
    explicit Eavesdropper(Journal& notes) noexcept : notes_{&notes} {}

    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        notes_->add(message.as<ByteBuf>().toString());
        ctx.fireChannelRead(std::move(message));
    }

private:
    Journal* notes_;
};

/// An echo behind chapter 08's proxy. Either may speak TLS to its client.
struct Route {
    Route(const ChannelInitializer::Function& atProxy, const ChannelInitializer::Function& atBank)
        : bank{[atBank](Channel& child) {
              atBank(child);
              ch07::addEcho(child);
          }},
          proxy{[this, atProxy](Channel& child) {
              atProxy(child);
              child.pipeline().addLast<Eavesdropper>(notes);
              ch08::addProxy(child, {bank.address().host(), bank.address().port()});
          }} {}

    void showWhetherItSaw(const std::string& what, const char* text) const {
        screen::figure("the proxy has seen " + what, notes.count(text) > 0 ? text : "no");
    }

    Journal notes;
    ch07::Server bank;
    ch07::Server proxy;
};

void logIn(const Route& route, const SslContext& client) {
    try {
        TlsPeer alice{route.proxy.address(), client, kHost};
        alice.handshake().send(kLogin);
        alice.receive(kLogin.size());
        screen::figure("the client logs in, with", alice.session().version);
    } catch (const SslException& why) {
        screen::line(std::string{"the client stops: "} + why.what());
    }
    route.showWhetherItSaw("the password", kPassword);
}

void showNeighbour(const ChannelInitializer::Function& addTls, const SslContext& client,
                   Duration delay) {
    Journal accepted;
    const ch07::Server server{[&](Channel& child) {
        accepted.add("a client");
        addTls(child);
        child.pipeline().addLast<ch05::CloseOnError>();
    }};
    TlsPeer slow{server.address(), client, kHost};
    accepted.await("a client");
    const std::jthread itsThread{[&] {
        std::this_thread::sleep_for(delay);
        slow.handshake();
    }};
    const TimePoint start = now();
    TlsPeer{server.address(), client, kHost}.handshake();
    screen::figure("the other client's handshake takes", screen::time(now() - start));
}

void play(Duration delay, bool trustAnyone) {
    const CertificateRequest forBank{.commonName = kHost, .hosts = std::string{"DNS:"} + kHost};
    const SslIdentity authority = makeAuthority();
    const auto bank = SslContext::forServer({.identities = {makeIdentity(forBank, authority)}});
    const auto forged = SslContext::forServer({.identities = {makeIdentity(forBank)}});
    const auto client =
        SslContext::forClient({.authorities = authority.certificates, .trustAnyone = trustAnyone});
    screen::line("A client logs in to " + std::string{kHost} + ", through chapter 08's proxy.");
    screen::line("Then two clients share a loop, and one is " + screen::time(delay) + " late.");

    screen::problem("plain bytes, and then a handshake that blocks");
    const Route plain{noTls, noTls};
    Peer{plain.proxy.address()}.roundTrip(kLogin);
    plain.showWhetherItSaw("the password", kPassword);
    showNeighbour([&](Channel& child) { child.pipeline().addLast<BlockingHandshake>(bank); },
                  client, delay);

    screen::cure("an SslHandler");
    const Route secure{noTls, tlsWith(bank)};
    logIn(secure, client);
    secure.showWhetherItSaw("the host's name", kHost);
    showNeighbour(tlsWith(bank), client, delay);

    screen::heading("Now the proxy answers as the bank, with a certificate of its own");
    logIn(Route{tlsWith(forged), noTls}, client);
}

void serve(demo::Serving& serving, const ch13::SiteCommand& site, const std::string& certificates,
           const std::string& key) {
    if (certificates.empty() != key.empty()) {
        throw std::invalid_argument{"give both --cert and --key, or neither"};
    }
    CertificateRequest ownRequest;
    ownRequest.hosts += ",IP:" + serving.address().host();
    const SslIdentity identity =
        key.empty() ? makeIdentity(ownRequest) : SslIdentity::fromFiles(certificates, key);
    const auto context =
        SslContext::forServer({.identities = {identity}, .protocols = {"http/1.1", "http/1.0"}});
    std::optional<PublishedCertificate> published;
    site.serve(serving, tlsWith(context), [&](const SocketAddress& bound) {
        if (key.empty()) {
            published.emplace(identity.certificates, bound.port());
        }
        demo::Serving::announce(bound);
        if (published) {
            std::cout << "its certificate is " << published->path().string() << '\n' << std::flush;
        }
    });
}

}  // namespace
}  // namespace eddy::ch14

int main(int argc, char** argv) {
    using namespace eddy;
    std::size_t delayMs = 300;
    bool trustAnyone = false;
    ch13::SiteCommand site;
    std::string certificates;
    std::string key;
    std::vector<demo::Flag> serveFlags = site.flags();
    serveFlags.emplace_back(demo::PathFlag{
        "--cert", &certificates, "The server's certificates, in PEM; a new one if not given"});
    serveFlags.emplace_back(demo::PathFlag{"--key", &key, "The first one's private key, in PEM"});
    const demo::App app{
        .title = "Chapter 14: TLS",
        .playFlags = {demo::NumberFlag{"--delay-ms", &delayMs, 1, 3000,
                                       "How late the slow client is"},
                      demo::SwitchFlag{"--trust-anyone", &trustAnyone,
                                       "Have the client believe any certificate"}},
        .play = [&] { ch14::play(std::chrono::milliseconds{delayMs}, trustAnyone); },
        .next = "read chapters/14-tls/README.md, try `make serve CH=14`, then `make run CH=15`",
        .serves = "a web server, over TLS",
        .serveFlags = serveFlags,
        .serve = [&](demo::Serving& serving) { ch14::serve(serving, site, certificates, key); },
    };
    return demo::run(app, argc, argv);
}
