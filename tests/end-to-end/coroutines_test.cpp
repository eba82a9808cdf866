// Coroutines with what other chapters have: a whole program, and TLS.

#include <eddy/coroutines.hpp>

#include "served.hpp"
#include "server.hpp"

#if EDDY_HAS_TLS
#include <eddy/tls.hpp>

#include "certificates.hpp"
#include "club.hpp"
#include "coroutine_echo.hpp"
#include "echo_pipeline.hpp"
#include "tls_peer.hpp"
#endif

namespace eddy::testing {
namespace {

TEST_CASE("the fastest server's answer is given, even in a drain, and the slow one is let go") {
    Socket slow = Socket::listeningOn(loopback());
    Socket fast = Socket::listeningOn(loopback());
    Server server{Command{{EDDY_BINARY_DIR "/tests/programs/fastest",
                           std::to_string(slow.localAddress().port()),
                           std::to_string(fast.localAddress().port())}}};
    Peer client{server.address()};
    client.send("why?\n");
    Peer loser = Peer::acceptFrom(slow);
    Peer winner = Peer::acceptFrom(fast);
    CHECK(loser.receiveLine() == "why?\n");
    CHECK(winner.receiveLine() == "why?\n");

    server.process().signal(SIGTERM);
    waitUntil("the drain has begun",
              [&] { return errorFrom([&] { Peer{server.address()}; }) != "no error"; });
    winner.send("because\n");
    CHECK(client.receiveAll() == "because\n");
    CHECK(endingSeenBy(loser) == "a reset");
    client.close();
    CHECK(server.process().wait(kPatience) == 0);
}

#if EDDY_HAS_TLS

struct SecureEchoFixture {
    SslIdentity identity = ch14::makeIdentity();
    SslContext forServer = SslContext::forServer({.identities = {identity}});
    SslContext forClient = SslContext::forClient({.authorities = identity.certificates});
    ch07::Server echo{[this](Channel& child) {
        child.pipeline().addLast<SslHandler>(forServer);
        ch15::addCoroutineEcho(child);
    }};

    /// Gives the lines that come back, up to the server's close_notify.
    Coroutine<Lines> sayAndListen(std::string host, std::string text) {
        Bootstrap bootstrap{currentLoop()};
        bootstrap.channel<NioSocketChannel>().handler([this, host](Channel& channel) {
            channel.pipeline().addLast<SslHandler>(forClient, host);
            ch15::addLineCodec(channel);
        });
        Conversation server = co_await Conversation::connect(bootstrap, echo.address());
        co_await server.write(std::move(text));  // before the handshake has ended
        const ChannelFuture ended = server.shutdownOutput();
        Lines heard;
        while (auto line = co_await server.next<std::string>()) {
            heard.push_back(*line);
        }
        co_await ended;
        co_return heard;
    }
};

TEST_CASE_FIXTURE(SecureEchoFixture, "a coroutine behind TLS answers all before a close_notify") {
    const std::string bytes = pattern(48 * kKiB);
    ch14::TlsPeer client{echo.address(), forClient};
    client.handshake().send(bytes);
    client.sendCloseNotify();
    CHECK((client.receiveAll() == bytes));  // which throws if the end has no close_notify
}

TEST_CASE_FIXTURE(SecureEchoFixture,
                  "a coroutine is a TLS client, and hears why a handshake fails") {
    const LogCapture log;
    NioEventLoopGroup group{1};
    CHECK(resultOf(spawn(group.next(), sayAndListen("localhost", "a\nb\n"))) == Lines{"a", "b"});

    const Future<Lines> fooled = spawn(group.next(), sayAndListen("bank.example", "a\n"));
    REQUIRE(fooled.await(kPatience));
    CHECK_MESSAGE(holds<SslException>(fooled.cause()), describe(fooled.cause()));
    log.await("Ssl");  // the server's coroutine has thrown it too
}

#endif

}  // namespace
}  // namespace eddy::testing
