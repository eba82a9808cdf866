#include <openssl/ssl.h>

#include "echo_pipeline.hpp"
#include "memory_files.hpp"
#include "testing/socket_folder.hpp"
#include "tls_fixture.hpp"
#include "tls_peer.hpp"

namespace eddy::testing {
namespace {

/// An SslHandler in an embedded channel, and an engine that plays its peer.
struct TlsRig : Rig {
    explicit TlsRig(const SslContext& server = pki().server)
        : Rig{std::make_shared<SslHandler>(server)}, peer{pki().client, "localhost"} {}

    TlsRig(const SslContext& client, const std::string& host)
        : Rig{std::make_shared<SslHandler>(client, host)}, peer{pki().server, std::nullopt} {}

    /// Gives the peer what has been sent, and returns its next part of the handshake.
    std::string peersAnswer() {
        peer.receive(bytesOf(sent()));
        peer.handshake();
        return peer.takeOutput().toString();
    }

    /// Plays the handshake, all but the delivery of a client's last part, which it returns.
    std::string lastFlight() {
        feed(peersAnswer());
        return peersAnswer();
    }

    void connect() { REQUIRE(feed(lastFlight()) == Lines{"handshake"}); }
    std::string peerReads() { return textIn(peer, sent()); }

    SslEngine peer;
    Future<SslSession> handshake = embedded.pipeline().get<SslHandler>()->handshakeFuture();
};

TEST_SUITE_BEGIN("handler");
TEST_CASE_FIXTURE(TlsRig, "a server shakes hands, and then passes text both ways") {
    const std::string last = lastFlight();
    CHECK(stateOf(handshake) == "pending");
    CHECK(feed(last) == Lines{"handshake"});
    CHECK(handshake.sync().serverName == "localhost");
    CHECK(feed(recordsOf(peer, "hello")) == Lines{"read hello"});
    CHECK(stateOf(send(pattern(100'000))) == "success");
    CHECK(stateOf(send("")) == "success");
    CHECK((peerReads() == pattern(100'000)));
    embedded.advanceTimeBy(1h);
    channel.close();
    CHECK(peerReads() == "$");
    CHECK(heard() == Lines{"inactive"});
}

TEST_CASE("a client speaks first, and its early writes follow its last flight") {
    TlsRig rig{pki().client, "localhost"};
    rig.channel.write(bytesOf("request"));
    CHECK(rig.feed(rig.peersAnswer()) == Lines{"handshake"});
    rig.peersAnswer();
    CHECK(rig.peerReads() == "request");
    CHECK(rig.handshake.sync().peerSubject == "CN=Eddy");
}

TEST_CASE("a handler that joins an active channel starts at once") {
    Rig rig{std::make_shared<ChannelHandler>()};
    rig.send("STARTTLS\n");
    rig.channel.pipeline().addFirst<SslHandler>(pki().client, "localhost");
    CHECK(rig.sent().starts_with("STARTTLS\n\x16\x03"));
}

TEST_CASE("the last flight, some text and the end may be split at any offset") {
    for (std::size_t offset = 0, size = 1; offset < size; ++offset) {
        CAPTURE(offset);
        TlsRig rig;
        rig.channel.setOption(option::kAllowHalfClosure, true);
        std::string input = rig.lastFlight();
        input += recordsOf(rig.peer, "text");
        input += closeNotifyOf(rig.peer);
        size = input.size();
        rig.embedded.peerSends(bytesOf(input.substr(0, offset)));
        REQUIRE(rig.feed(input.substr(offset)) ==
                Lines{"handshake", "read text", "end", "no more"});
    }
}

TEST_CASE("either side takes all of its input a byte at a time") {
    const auto trickle = [](TlsRig& rig, const std::string& bytes) {
        for (const char byte : bytes) {
            rig.embedded.peerSends(bytesOf({&byte, 1}));
        }
    };
    TlsRig server;
    TlsRig client{pki().client, "localhost"};
    for (TlsRig* rig : {&server, &client}) {
        trickle(*rig, rig->peersAnswer());
        trickle(*rig, rig->peersAnswer());
        trickle(*rig, recordsOf(rig->peer, "text"));
        CHECK(rig->heard() == Lines{"handshake", "read text"});
    }
}

TEST_CASE_FIXTURE(TlsRig, "early writes count, hold up no handshake, and keep their order") {
    embedded.pipeline().addLast<PauseWhileUnwritable>();
    const ChannelFuture first = send(pattern(70'000));
    const ChannelFuture second = send("second");
    CHECK_FALSE(channel.isWritable());
    CHECK(stateOf(first) == "pending");
    handshake.addListener([this](const Future<SslSession>&) { send(" third"); });
    connect();
    CHECK((peerReads() == pattern(70'000) + "second third"));
    CHECK(stateOf(first) == "success");
    CHECK(stateOf(second) == "success");
    CHECK(channel.pendingWriteBytes() == 0);
}

TEST_CASE_FIXTURE(TlsRig, "a write that an early write causes waits behind the others") {
    struct WritesWhenFull final : ChannelHandler {
        void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
            if (!std::exchange(wrote, true)) {
                ctx.write(bytesOf("3"));
            }
        }
        bool wrote = false;
    };
    send(pattern(40'000));  // it may count twice for a moment, as text and as records
    send("2");
    const auto writer = std::make_shared<WritesWhenFull>();
    embedded.pipeline().addLast(writer);
    connect();
    send("4");
    CHECK(peerReads().substr(40'000) == (writer->wrote ? "234" : "24"));
}

TEST_CASE_FIXTURE(TlsRig, "a close from an early write's listener is clean") {
    send("bye").addListener([](const ChannelFuture& sent) { sent.channel()->close(); });
    feed(lastFlight());
    CHECK(peerReads() == "bye$");
    CHECK(embedded.ending() == Ending::EndOfStream);
}

TEST_CASE_FIXTURE(TlsRig, "closeAfterFlush and shutdownOutput wait for the handshake") {
    send("bye");
    SUBCASE("closeAfterFlush") {
        closeAfterFlush(channel);
    }
    SUBCASE("shutdownOutput") {
        channel.shutdownOutput();
    }
    feed(lastFlight());
    CHECK(peerReads() == "bye$");
    CHECK(embedded.ending() == Ending::EndOfStream);
}

TEST_CASE_FIXTURE(TlsRig, "with autoRead off the handshake reads for itself, and then stops") {
    channel.setAutoRead(false);
    const std::string last = lastFlight();
    CHECK(feed(last + recordsOf(peer, "one")) == Lines{"handshake"});
    CHECK_FALSE(embedded.isReading());
    channel.read();
    CHECK(heard() == Lines{"read one"});
    const std::string two = recordsOf(peer, "two");
    channel.read();
    feed(two.substr(0, 9));
    CHECK(feed(two.substr(9)) == Lines{"read two"});
    CHECK_FALSE(embedded.isReading());
}

TEST_CASE_FIXTURE(TlsRig, "later writes need a flush, and are held to the water marks") {
    connect();
    channel.write(bytesOf("a"));
    CHECK(sent() == "");
    embedded.setPeerReading(false);
    const ChannelFuture written = send(pattern(70'000));
    CHECK(stateOf(written) == "pending");
    CHECK_FALSE(channel.isWritable());
    embedded.setPeerReading(true);
    CHECK(stateOf(written) == "success");
    CHECK(channel.isWritable());
}

TEST_CASE_FIXTURE(TlsRig, "a write that cannot be sent fails alone") {
    CHECK(stateOf(channel.write(std::string{"text"}, channel.newPromise())) ==
          "UnsupportedOperationException");
    connect();
    channel.shutdownOutput();
    CHECK(stateOf(send("late")) == "ClosedChannelException");
    CHECK(peerReads() == "$");
    CHECK(feed(recordsOf(peer, "more")) == Lines{"read more"});
}

TEST_CASE_FIXTURE(TlsRig, "the handshake's time is for all of it") {
    const ChannelFuture early = send("early");
    embedded.advanceTimeBy(9s);
    lastFlight();
    embedded.advanceTimeBy(1s - 1ms);
    CHECK(channel.isOpen());
    embedded.advanceTimeBy(1ms);
    CHECK(heard() == Lines{"handshake SslHandshakeTimeoutException",
                           "!SslHandshakeTimeoutException", "inactive"});
    CHECK(stateOf(handshake) == "SslHandshakeTimeoutException");
    CHECK(stateOf(early) == "SslHandshakeTimeoutException");
    CHECK(channel.pendingWriteBytes() == 0);
}

TEST_CASE("a time-out of zero is none") {
    TlsRig rig{SslContext::forServer({.identities = {pki().identity}, .handshakeTimeout = 0s})};
    rig.embedded.advanceTimeBy(24h);
    rig.connect();
}

TEST_CASE("a refusal tells the peer why, and whoever hears of it finds the channel closed") {
    TlsRig rig{pki().client, "elsewhere"};
    const ChannelFuture early = rig.send("password");
    rig.app->onNote = [](ChannelHandlerContext& ctx, const std::string&) {
        CHECK_FALSE(ctx.channel().isOpen());
    };
    CHECK(rig.feed(rig.peersAnswer()) ==
          Lines{"handshake SslHandshakeException", "!SslHandshakeException", "inactive"});
    CHECK(contains(describe(rig.handshake.cause()), "hostname mismatch"));
    CHECK(stateOf(early) == "SslHandshakeException");
    CHECK(rig.embedded.ending() == Ending::EndOfStream);
    rig.peer.receive(bytesOf(rig.sent()));
    CHECK(contains(errorFrom([&rig] { rig.peer.handshake(); }), "bad certificate"));
}

TEST_CASE_FIXTURE(TlsRig, "a peer that does not speak TLS is refused once") {
    embedded.writeInbound(bytesOf("GET / HTTP/1.1\r\n"), bytesOf("Host: h\r\n\r\n"));
    CHECK(heard() ==
          Lines{"handshake SslHandshakeException", "!SslHandshakeException", "inactive"});
}

TEST_CASE_FIXTURE(TlsRig, "a close in the handshake fails what waits, and is no TLS failure") {
    const ChannelFuture early = send("early");
    lastFlight();
    SUBCASE("ours") {
        channel.close();
    }
    SUBCASE("a graceful one") {
        closeGracefully(channel, 1h);
    }
    SUBCASE("the peer's") {
        embedded.peerEndsStream();
    }
    SUBCASE("the peer's, with half-closure") {
        channel.setOption(option::kAllowHalfClosure, true);
        embedded.peerEndsStream();
    }
    CHECK(heard() == Lines{"handshake ClosedChannelException", "inactive"});
    CHECK(stateOf(handshake) == "ClosedChannelException");
    CHECK(stateOf(early) == "ClosedChannelException");
}

TEST_CASE("a connect that fails fails the handshake, whose listeners run on the loop") {
    NioEventLoopGroup group{1};
    const auto handler = std::make_shared<SslHandler>(pki().client, "localhost");
    const SocketFolder folder;
    Bootstrap{group}
        .channel<NioSocketChannel>()
        .handler([handler](Channel& own) { own.pipeline().addLast(handler); })
        .connect(folder.address("absent"));
    CHECK(outcomeOf(handler->handshakeFuture()) == "ClosedChannelException");
    const Promise<bool> onLoop{group.next()};
    handler->handshakeFuture().addListener([onLoop, &loop = group.next()](const auto& /*ended*/) {
        onLoop.trySuccess(loop.inEventLoop());
    });
    CHECK(onLoop.future().sync(kPatience));
}

TEST_CASE_FIXTURE(TlsRig, "a changed record is an error, behind the good ones and with no end") {
    connect();
    std::string input = recordsOf(peer, "good");
    input += recordsOf(peer, "changed");
    input.back() ^= 1;
    SUBCASE("the application is silent") {}
    SUBCASE("it answers, or closes") {
        app->onNote = [](ChannelHandlerContext& ctx, const std::string&) {
            ctx.writeAndFlush(bytesOf("reply"), ctx.newPromise());
            ctx.close();
        };
    }
    CHECK(feed(input) == Lines{"read good", "!SslException", "inactive"});
    CHECK(contains(errorFrom([this] { peerReads(); }), "bad record mac"));
}

TEST_CASE_FIXTURE(TlsRig, "the peer's close_notify is the end, and the socket's own adds nothing") {
    connect();
    SUBCASE("it is answered") {
        CHECK(feed(closeNotifyOf(peer)) == Lines{"inactive"});
        CHECK(peerReads() == "$");
    }
    SUBCASE("with half-closure we may go on") {
        channel.setOption(option::kAllowHalfClosure, true);
        CHECK(feed(closeNotifyOf(peer) + "junk") == Lines{"end", "no more"});
        CHECK(feed("more junk") == Lines{});
        embedded.peerEndsStream();
        send("reply");
        CHECK(stateOf(closeAfterFlush(channel)) == "success");
        CHECK(peerReads() == "reply$");
        CHECK(heard() == Lines{"inactive"});
    }
}

TEST_CASE_FIXTURE(TlsRig, "a stream that is cut short is an error, and never an end") {
    connect();
    OwedReply reply;
    SUBCASE("between records") {}
    SUBCASE("while a reply is owed") {
        reply = oweReply();
    }
    SUBCASE("inside one") {
        feed(recordsOf(peer, "text").substr(0, 9));
    }
    SUBCASE("with half-closure") {
        channel.setOption(option::kAllowHalfClosure, true);
    }
    SUBCASE("after our own end") {
        channel.shutdownOutput();
    }
    embedded.peerEndsStream();
    CHECK(heard() == Lines{"!SslTruncatedException", "inactive"});
    CHECK(channel.unsafe().wasCut());
}

TEST_CASE_FIXTURE(TlsRig, "our own endings are not taken for the peer's") {
    connect();
    SUBCASE("abort") {
        channel.abort();
        CHECK(peerReads() == "");
    }
    SUBCASE("closeGracefully") {
        closeGracefully(channel, 1s);
        CHECK(peerReads() == "$");
    }
    SUBCASE("a close that is still waiting when the stream ends") {
        embedded.setPeerReading(false);
        channel.close();
        embedded.peerEndsStream();
    }
    SUBCASE("a close from ahead of the handler") {
        ContextHandle ahead;
        embedded.pipeline().addFirst<Anchor>(ahead);
        ahead->close();
        CHECK(peerReads() == "$");
    }
    CHECK(heard() == Lines{"inactive"});
}

TEST_CASE_FIXTURE(TlsRig, "a graceful close throws away what has been kept") {
    ReadPause pause = channel.pauseReading();
    const std::string last = lastFlight();
    feed(last + recordsOf(peer, "unread"));
    const OwedReply reply = oweReply();
    closeGracefully(channel, 1s);
    embedded.runPendingTasks();
    pause.release();
    CHECK(heard() == Lines{});
}

TEST_CASE_FIXTURE(TlsRig, "a reply behind a graceful close's close_notify counts as cut") {
    connect();
    embedded.setPeerReading(false);
    closeGracefully(channel, 1s);
    embedded.runPendingTasks();
    CHECK(stateOf(send("late")) == "ClosedChannelException");
    CHECK(channel.unsafe().wasCut());
}

TEST_CASE_FIXTURE(TlsRig, "to remove the handler resets the connection") {
    connect();
    embedded.pipeline().remove(*embedded.pipeline().get<SslHandler>());
    CHECK(stateOf(send("password")) == "ClosedChannelException");
    CHECK(sent() == "");
    CHECK(embedded.ending() == Ending::Reset);
    CHECK(stateOf(channel.close()) == "success");
}

TEST_CASE("a peer that asks for new handshakes and does not read is cut off") {
    TlsRig rig{pki().client, "localhost"};
    SSL_set_max_proto_version(rig.peer.native(), TLS1_2_VERSION);
    SSL_clear_options(rig.peer.native(), SSL_OP_NO_RENEGOTIATION);
    rig.feed(rig.peersAnswer());
    REQUIRE(rig.feed(rig.peersAnswer()) == Lines{"handshake"});
    const auto askManyTimes = [&rig](int times) {
        for (int i = 0; i < times && rig.channel.isOpen(); ++i) {
            SSL_renegotiate(rig.peer.native());
            SSL_do_handshake(rig.peer.native());
            rig.embedded.peerSends(rig.peer.takeOutput());
        }
    };
    askManyTimes(2000);
    CHECK(rig.sent().size() > 2000);
    for (int spell = 0; spell < 3; ++spell) {  // an answer has about 30 bytes
        rig.embedded.setPeerReading(false);
        rig.send(pattern(70'000));
        askManyTimes(300);
        rig.embedded.setPeerReading(true);
        askManyTimes(1);
    }
    CHECK(rig.heard() == Lines{});
    rig.embedded.setPeerReading(false);
    askManyTimes(2000);
    CHECK(rig.heard() == Lines{"!SslException", "inactive"});
}

TEST_CASE("a file is encrypted, in its turn, however early it is written") {
    const std::string bytes = pattern(900'000);  // a lab's test may write no file over 1 MiB
    const ch07::Server server{[file = fileOf(bytes)](Channel& child) {
        child.pipeline().addLast<SslHandler>(pki().server).addLast<HoldWhileUnwritable>();
        child.write(bytesOf("<"));
        child.write(FileRegion{file});
        child.write(bytesOf(">"));
        closeAfterFlush(child);
    }};
    ch14::TlsPeer client{server.address(), pki().client, "localhost", 4096};
    CHECK((client.handshake().receiveAll() == "<" + bytes + ">"));
}

TEST_CASE("a loop that stops is not taken for a peer that has gone") {
    const auto app = std::make_shared<Application>();
    std::optional<ch14::TlsPeer> client;
    {
        const ch07::Server server{[app](Channel& child) {
            child.pipeline().addLast<SslHandler>(pki().server).addLast(app);
            child.write(bytesOf("hi"));
        }};
        CHECK(client.emplace(server.address(), pki().client).handshake().receive(2) == "hi");
    }
    CHECK(app->take() == Lines{"handshake", "inactive"});
}

TEST_SUITE_END();

TEST_CASE_FIXTURE(TlsRig, "a graceful close does not take the close_notify for a late reply") {
    connect();
    const ChannelFuture closed = closeGracefully(channel, 1s);
    CHECK(peerReads() == "$");
    CHECK(stateOf(closed) == "success");
}

}  // namespace
}  // namespace eddy::testing
