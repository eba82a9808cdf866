#include "websocket_fixture.hpp"

namespace eddy::testing {
namespace {

/// A connection that has been upgraded, and takes messages of up to 200 bytes. Send it such as
/// `feed({frame(Final + Text, "hi")})`. The rest is in tests/websocket_fixture.hpp.
struct MyWebSocketFixture : WebSocketRig {
    MyWebSocketFixture() : WebSocketRig{200} {}
};

// lab: begin tests
TEST_CASE_FIXTURE(MyWebSocketFixture, "fragments are joined round a ping, a byte at a time") {
    const std::string rest = "\xa9" + std::string(196, 'x');
    const std::string input =
        frame(Text, "ca") + frame(Final + Ping, "p") + frame(MoreOfIt, "\xc3") + frame(Final, rest);
    Lines bytes;
    for (const char byte : input) {
        bytes.emplace_back(1, byte);
    }
    CHECK(feed(bytes) == Lines{"text ca\xc3" + rest});
    CHECK(sent() == Lines{"pong p"});
}

TEST_CASE_FIXTURE(MyWebSocketFixture, "each broken rule has its code") {
    const auto outcomeOf = [](const std::string& input) { return WebSocketRig{200}.feed({input}); };
    CHECK(outcomeOf(frame(Ping, "")) == Lines{"refused 1002"});
    CHECK(outcomeOf(frame(Text, "a") + frame(Final + Binary, "b")) == Lines{"refused 1002"});
    CHECK(outcomeOf(frame(Final + Text, "a", 8)) == Lines{"refused 1002"});
    CHECK(outcomeOf(frame(Final + Binary, pattern(201)).substr(0, 8)) == Lines{"refused 1009"});
    CHECK(outcomeOf(frame(Binary, pattern(150)) + frame(Final, pattern(51))) ==
          Lines{"refused 1009"});
}

TEST_CASE_FIXTURE(MyWebSocketFixture, "only the latest ping waits for room") {
    embedded.setWritable(false);
    feed({frame(Final + Ping, "1"), frame(Final + Ping, "2")});
    embedded.setWritable(true);
    CHECK(sent() == Lines{"pong 2"});
}

TEST_CASE_FIXTURE(MyWebSocketFixture, "a close is the last thing heard, and waits for replies") {
    OwedReply reply;
    afterRead = [&reply](ChannelHandlerContext& ctx) { reply = OwedReply{ctx}; };
    CHECK(feed({frame(Final + Text, "a") + frame(Final + Close, closing(4000)) +
                frame(Final + Text, "b")}) == Lines{"text a", "close 4000"});
    reply->write(TextWebSocketFrame{bytesOf("late")});
    reply.release();
    CHECK(sent() == Lines{"text late", "close 4000"});
}

TEST_CASE_FIXTURE(MyWebSocketFixture, "a close that is never read ends with a reset") {
    embedded.setPeerReading(false);
    embedded.channel().writeAndFlush(CloseWebSocketFrame{}, embedded.channel().newPromise());
    embedded.advanceTimeBy(10s);
    CHECK(embedded.ending() == EmbeddedChannel::Ending::Reset);
}
// lab: end tests

}  // namespace
}  // namespace eddy::testing
