#include <eddy/detail/websocket_wire.hpp>

#include "websocket_fixture.hpp"

namespace eddy::testing {
namespace {

struct BeforeUpgrade : WebSocketRig {
    BeforeUpgrade() : WebSocketRig{100, /*upgrades=*/false} {}
};

// The key and its answer are RFC 6455's example.
TEST_CASE_FIXTURE(BeforeUpgrade, "an upgrade changes the pipeline, and loses no byte") {
    afterUpgrade = [](ChannelHandlerContext& ctx) {
        ctx.writeAndFlush(TextWebSocketFrame{bytesOf("hi")});
    };
    const std::string offer = "Sec-WebSocket-Protocol: v0, v1, v2\r\n";
    CHECK(feed({request("GET /ws", kUpgradeHeaders + offer) + frame(Final + Text, "early")}) ==
          Lines{"upgraded", "text early"});
    CHECK(sentBy(embedded) ==
          "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
          "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"
          "Sec-WebSocket-Protocol: v2\r\n\r\n\x81\x02hi");
    CHECK(embedded.pipeline().names() ==
          Lines{"WebSocketFrameDecoder#0", "WebSocketSession#0", "Sink#0"});
}

TEST_CASE_FIXTURE(BeforeUpgrade, "a bad upgrade is refused, and the connection stays HTTP") {
    const auto answerTo = [this](std::string_view good, std::string_view bad) {
        std::string asking = request("GET /ws", kUpgradeHeaders);
        CHECK(feed({asking.replace(asking.find(good), good.size(), bad)}).empty());
        return sentBy(embedded);
    };
    CHECK(answerTo("GET", "PUT").starts_with("HTTP/1.1 400"));
    CHECK(answerTo(": Upgrade", ": keep-alive").starts_with("HTTP/1.1 400"));
    CHECK(answerTo("ZQ==", "ZQ").starts_with("HTTP/1.1 400"));
    CHECK(contains(answerTo("13", "8"), "Sec-WebSocket-Version: 13\r\n"));
    CHECK(feed({request("GET /other", kUpgradeHeaders)}) == Lines{"request /other"});
}

TEST_CASE_FIXTURE(WebSocketRig, "a message of each size of length goes both ways") {
    for (const std::size_t size : {0U, 125U, 126U, 65535U, 65536U}) {
        const std::string bytes = pattern(size);
        CHECK((feed({frame(Final + Binary, bytes)}) == Lines{"binary " + bytes}));
        embedded.writeOutbound(BinaryWebSocketFrame{bytesOf(bytes)});
        CHECK(sentBy(embedded).size() + 4 == frame(Final + Binary, bytes).size());
        embedded.writeOutbound(BinaryWebSocketFrame{bytesOf(bytes)});
        CHECK((sent() == Lines{"binary " + bytes}));
    }
}

TEST_CASE("fragments are joined round a ping, wherever the input is cut") {
    const std::string longer(130, 'x');
    const std::string input = frame(Text, "caf\xc3") + frame(Final + Ping, "p") +
                              frame(MoreOfIt, "") + frame(Final + MoreOfIt, "\xa9" + longer) +
                              frame(Final + Pong, "q") + frame(Final + Binary, "\xff");
    for (std::size_t cut = 0; cut < input.size(); ++cut) {
        WebSocketRig rig;
        CHECK(rig.feed({input.substr(0, cut), input.substr(cut)}) ==
              Lines{"text café" + longer, "pong q", "binary \xff"});
        CHECK(rig.sent() == Lines{"pong p"});
    }
}

TEST_CASE("a broken rule closes with its code, and nothing behind it is passed on") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"\x81\x01", "1002"},
        {frame(Final + 0x40 + Text, "a"), "1002"},
        {frame(Final + 3, "a"), "1002"},
        {frame(Final + 11, "a"), "1002"},
        {frame(Ping, "a"), "1002"},
        {frame(Final + Ping, std::string(126, 'a')), "1002"},
        {frame(Final + Text, std::string(125, 'a'), 2), "1002"},
        {frame(Final + Text, std::string(65535, 'a'), 8), "1002"},
        {frame(Final + MoreOfIt, "a"), "1002"},
        {frame(Text, "a") + frame(Final + Text, "b"), "1002"},
        {frame(Final + Close, "x"), "1002"},
        {frame(Final + Close, closing(1005)), "1002"},
        {frame(Final + Close, closing(1000, "\xff")), "1007"},
        {frame(Final + Text, "caf\xc3"), "1007"},
        {frame(Final + Binary, std::string(201, 'a')).substr(0, 4), "1009"},
        {"\x82" + std::string(9, '\xff'), "1009"},
        {frame(Binary, std::string(200, 'a')) + frame(MoreOfIt, "a"), "1009"},
    };
    for (const auto& [input, code] : cases) {
        INFO(quote(input.substr(0, 12)));
        WebSocketRig rig{200};
        CHECK(rig.feed({input + frame(Final + Text, "later")}) == Lines{"refused " + code});
        CHECK(rig.sent() == Lines{"close " + code});
        CHECK(rig.embedded.ending() == EmbeddedChannel::Ending::EndOfStream);
    }
}

TEST_CASE("UTF-8 has one form for each character") {
    for (const char* good : {"", "a\x7f", "\xc2\x80", "\xed\x9f\xbf", "\xf4\x8f\xbf\xbf"}) {
        CHECK(isUtf8(good));
    }
    for (const char* bad : {"\x80", "\xc1\xbf", "\xe0\x9f\xbf", "\xed\xa0\x80", "\xf0\x8f\xbf\xbf",
                            "\xf4\x90\x80\x80", "\xf8\x88\x80\x80\x80", "\xe2\x82", "\xc3("}) {
        CHECK_FALSE(isUtf8(bad));
    }
}

TEST_CASE_FIXTURE(WebSocketRig, "a peer that pings and does not read is owed one pong") {
    embedded.setWritable(false);
    feed({frame(Final + Ping, "1"), frame(Final + Ping, "2")});
    embedded.setWritable(true);
    CHECK(sent() == Lines{"pong 2"});
}

TEST_CASE_FIXTURE(WebSocketRig, "the peer's close is answered with its code, after every reply") {
    afterRead = [this](ChannelHandlerContext& ctx) {
        if (heard.back().starts_with("text")) {
            ctx.schedule([reply = OwedReply{ctx}] { reply->write(TextWebSocketFrame{}); }, 1s);
        }
    };
    CHECK(feed({frame(Final + Text, "a") + frame(Final + Close, closing(4000, "bye")) +
                frame(Final + Text, "b")}) == Lines{"text a", "close 4000 bye"});
    embedded.advanceTimeBy(1s);
    CHECK(sent() == Lines{"text ", "close 4000"});
    CHECK(embedded.ending() == EmbeddedChannel::Ending::EndOfStream);
}

TEST_CASE_FIXTURE(WebSocketRig, "each way to end sends one Close frame") {
    Channel& channel = embedded.channel();
    SUBCASE("the peer's, with no code") {
        CHECK(feed({frame(Final + Close, "")}) == Lines{"close 1005"});
        CHECK(sent() == Lines{"close"});
    }
    SUBCASE("ours, which nothing may follow") {
        channel.write(CloseWebSocketFrame{3000, "done"});
        CHECK(stateOf(channel.write(TextWebSocketFrame{}, channel.newPromise())) ==
              "ClosedChannelException");
        CHECK(sent() == Lines{"close 3000"});
    }
    SUBCASE("a plain close") {
        channel.close();
        CHECK(sent() == Lines{"close 1000"});
    }
    SUBCASE("a read time-out") {
        embedded.pipeline().addFirst<ReadTimeoutHandler>(1s);
        CHECK_THROWS_AS(embedded.advanceTimeBy(1s), ReadTimeoutException);
        CHECK(sent() == Lines{"close 1001"});
    }
    SUBCASE("a drain") {
        closeGracefully(channel, 1s);
        CHECK(sent() == Lines{"close 1001"});
    }
    CHECK(embedded.ending() == EmbeddedChannel::Ending::EndOfStream);
}

TEST_CASE_FIXTURE(WebSocketRig, "a close that the peer does not read ends at the time-out") {
    embedded.setPeerReading(false);
    embedded.channel().writeAndFlush(CloseWebSocketFrame{}, embedded.channel().newPromise());
    embedded.advanceTimeBy(10s);
    CHECK(embedded.ending() == EmbeddedChannel::Ending::Reset);
}

TEST_CASE_FIXTURE(WebSocketRig, "what the peer would have to refuse is not sent") {
    CHECK_THROWS_AS(embedded.writeOutbound(TextWebSocketFrame{bytesOf("\xff")}), EncoderException);
    CHECK_THROWS_AS(embedded.writeOutbound(PingWebSocketFrame{bytesOf(pattern(126))}),
                    EncoderException);
    CHECK_THROWS_AS(embedded.writeOutbound(CloseWebSocketFrame{1006}), EncoderException);
    CHECK_THROWS_AS(embedded.writeOutbound(bytesOf("raw")), EncoderException);
    embedded.writeOutbound(PingWebSocketFrame{});
    CHECK(sent() == Lines{"ping "});
}

}  // namespace
}  // namespace eddy::testing
