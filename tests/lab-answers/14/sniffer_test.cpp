#include "echo_pipeline.hpp"
#include "hello_sniffer.hpp"
#include "tls_fixture.hpp"
#include "tls_peer.hpp"

namespace eddy::testing {
namespace {

using ch14::ClientHello;
using ch14::HelloSniffer;

/// `bytes`, behind their length in `width` bytes.
std::string sized(std::size_t width, const std::string& bytes) {
    return ByteBuf{}.writeUnsigned(bytes.size(), width, std::endian::big).toString() + bytes;
}

std::string extensionOf(int type, const std::string& data) {
    return ByteBuf{}.writeU16(type).toString() + sized(2, data);
}

std::string naming(const std::string& host) {
    return extensionOf(0, sized(2, '\0' + sized(2, host)));
}

const std::string kBeforeExtensions =
    "\3\3" + std::string(32, 'r') + sized(1, "id") + sized(2, "\x13\1") + sized(1, {'\0'});

std::string helloWith(const std::string& extensions) {
    return "\1" + sized(3, kBeforeExtensions + sized(2, extensions));
}

std::string inRecords(const std::string& message, std::size_t most = 16384) {
    std::string records;
    for (std::size_t at = 0; at < message.size(); at += most) {
        records += "\x16\3\1" + sized(2, message.substr(at, most));
    }
    return records;
}

/// A sniffer for hellos of up to 1,000 bytes, whose route waits for `ready`.
struct SnifferRig : Rig {
    SnifferRig()
        : Rig{std::make_shared<HelloSniffer>(
              [this](Channel& /*own*/, const ClientHello& hello) {
                  routed.push_back(hello.serverName);
                  protocols = hello.protocols;
                  return hello.serverName == "throws" ? throw Boom{} : ready.future();
              },
              1000)} {}

    Lines routed;
    Lines protocols;
    Promise<void> ready = Promise<void>::unbound();
};

void checkRefusal(const std::string& input, const std::string& kind = "CorruptedFrameException") {
    CAPTURE(quote(input));
    SnifferRig rig;
    CHECK(rig.feed(input) == Lines{"!" + kind, "inactive"});
    CHECK(rig.routed == Lines{});
}

TEST_SUITE_BEGIN("sniffer");
TEST_CASE_FIXTURE(SnifferRig, "it finds the host and the protocols, past what it does not know") {
    feed(inRecords(helloWith(extensionOf(0x8a8a, naming("decoy")) + naming("Shop.Example") +
                             extensionOf(16, sized(2, sized(1, "h2") + sized(1, "http/1.1"))) +
                             extensionOf(21, std::string(200, '\0')))));
    CHECK(routed == Lines{"shop.example"});
    CHECK(protocols == Lines{"h2", "http/1.1"});
}

TEST_CASE("a hello may name no host, or have no extensions at all") {
    for (const std::string& hello : {helloWith(""), "\1" + sized(3, kBeforeExtensions)}) {
        SnifferRig rig;
        rig.feed(inRecords(hello));
        CHECK(rig.routed == Lines{""});
    }
}

TEST_CASE("records may be of any size, and reads may end anywhere") {
    for (const std::size_t most : {1U, 3U, 40U}) {
        SnifferRig rig;
        const std::string input = inRecords(helloWith(naming("a")), most);
        for (const char byte : input) {
            REQUIRE(rig.routed == Lines{});
            REQUIRE(rig.feed({&byte, 1}) == Lines{});
        }
        CHECK(rig.routed == Lines{"a"});
        rig.ready.trySuccess();
        CHECK(rig.heard() == Lines{"read " + input});
    }
}

TEST_CASE_FIXTURE(SnifferRig, "it waits with reading paused, and then passes every byte on") {
    const std::string input = inRecords(helloWith(naming("a")) + "x") + "\x14 is not looked at";
    CHECK(feed(input) == Lines{});
    CHECK_FALSE(embedded.isReading());
    embedded.writeInbound(bytesOf(", nor this"));
    embedded.peerSends(bytesOf("later"));
    app->notesPasses = true;
    ready.trySuccess();
    CHECK(heard() == Lines{"read " + input + ", nor this", "complete", "read later", "complete"});
    CHECK(routed == Lines{"a"});
    CHECK(embedded.pipeline().get<HelloSniffer>() == nullptr);
}

TEST_CASE_FIXTURE(SnifferRig, "the route may be ready at once") {
    ready.trySuccess();
    const std::string input = inRecords(helloWith(naming("a")));
    CHECK(feed(input) == Lines{"read " + input});
    CHECK(embedded.isReading());
}

TEST_CASE_FIXTURE(SnifferRig, "a route that fails or throws closes the channel") {
    const char* host = "throws";
    SUBCASE("throws") {}
    SUBCASE("fails") {
        host = "fails";
        ready.tryFailure(Boom{});
    }
    CHECK(feed(inRecords(helloWith(naming(host)))) == Lines{"!Boom", "inactive"});
}

TEST_CASE_FIXTURE(SnifferRig, "a route that ends after the channel, or the sniffer, does nothing") {
    feed(inRecords(helloWith(naming("a"))));
    SUBCASE("the channel") {
        channel.close();
        CHECK(heard() == Lines{"inactive"});
    }
    SUBCASE("the sniffer") {
        const auto kept = embedded.pipeline().get<HelloSniffer>();
        embedded.pipeline().remove(*kept);
        CHECK(embedded.isReading());
    }
    heard();
    ready.trySuccess();
    CHECK(heard() == Lines{});
}

TEST_CASE("what is not a hello is refused as soon as that shows") {
    checkRefusal("G");
    checkRefusal({"\x16\3\1\0\0", 5});
    checkRefusal("\x16\3\1\x40\1");
    checkRefusal("\x16\3\1\1\1\2");
    checkRefusal(inRecords(helloWith(naming("a")).substr(0, 20)) + "\x17");
}

TEST_CASE("the limit is on the hello, and its length alone shows that") {
    const std::size_t bare = helloWith(extensionOf(21, "")).size() - 4;
    SnifferRig rig;
    rig.feed(inRecords(helloWith(extensionOf(21, std::string(1000 - bare, 'x'))), 2));
    CHECK(rig.routed == Lines{""});
    checkRefusal(inRecords(helloWith(extensionOf(21, std::string(1001 - bare, 'x')))).substr(0, 9),
                 "TooLongFrameException");
}

TEST_CASE("each length must agree with the one round it") {
    const std::string body = kBeforeExtensions + sized(2, naming("a"));
    for (std::size_t size = 0; size < body.size(); ++size) {
        if (size != kBeforeExtensions.size()) {  // the rest is there, but is not the hello's
            checkRefusal(inRecords("\1" + sized(3, body.substr(0, size)) + body.substr(size)));
        }
    }
    checkRefusal(inRecords("\1" + sized(3, body + "x")));
    checkRefusal(inRecords(helloWith(naming("a") + "x")));
    checkRefusal(inRecords(helloWith(extensionOf(16, sized(2, "\5h2")) + extensionOf(21, ""))));
    checkRefusal(inRecords(helloWith(extensionOf(0, sized(2, '\0' + sized(2, "a")) + "x"))));
}

TEST_CASE("whatever two readers could take for different hosts is refused") {
    checkRefusal(inRecords(helloWith(naming("a") + naming("b"))));
    checkRefusal(inRecords(helloWith(extensionOf(21, "") + extensionOf(21, ""))));
    checkRefusal(inRecords(
        helloWith(extensionOf(0, sized(2, '\0' + sized(2, "a") + '\0' + sized(2, "b"))))));
    checkRefusal(inRecords(helloWith(extensionOf(0, sized(2, "\1" + sized(2, "a"))))));
    for (const std::string& host : Lines{"", {"a\0b", 3}, "a/b", "é"}) {
        checkRefusal(inRecords(helloWith(naming(host))));
    }
}

TEST_CASE("a real client is routed from another thread, and its handshake goes on") {
    const auto ready = Promise<void>::unbound();
    Journal routed;
    const auto route = [&](Channel& own, const ClientHello& hello) {
        own.pipeline().addLast<SslHandler>(pki().server);
        ch07::addEcho(own);
        routed.add(hello.serverName);
        return ready.future();
    };
    const ch07::Server server{
        [&route](Channel& child) { child.pipeline().addLast<HelloSniffer>(route, 16384); }};
    auto other = std::async(std::launch::async, [&] {
        routed.await("localhost");
        ready.trySuccess();
    });
    ch14::TlsPeer client{server.address(), pki().client};
    client.handshake().send("hello");
    CHECK(client.receive(5) == "hello");
    other.get();
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
