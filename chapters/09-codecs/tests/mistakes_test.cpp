#include "served.hpp"

namespace eddy::testing {
namespace {

template <typename T>
class Takes final : public SimpleChannelInboundHandler<T> {
    void channelRead0(ChannelHandlerContext& /*ctx*/, T&& /*value*/) override {}
};

/// The log of a channel that has a handler for `Taken`, and is given two of `Given`.
template <typename Taken, typename Given>
Lines logOfMismatch() {
    LogCapture log;
    Served<NioServerSocketChannel> served{
        [](Channel& child) { child.pipeline().addLast("H", std::make_shared<Takes<Taken>>()); }};
    served.onLoop([&] {
        served.child->pipeline().fireChannelRead(Given{});
        served.child->pipeline().fireChannelRead(Given{});
    });
    return log.take();
}

struct Animal {};
struct Dog : Animal {};
struct Stone {};

TEST_CASE("a message that nobody takes is logged, once for its type") {
    const Lines log = logOfMismatch<Animal, Stone>();
    REQUIRE(log.size() == 1);
    CHECK(contains(log[0], "no handler took a message of type Stone"));
    CHECK_FALSE(contains(log[0], "exact"));
}

TEST_CASE("the log says so when only the exact type was wrong") {
    CHECK(contains(logOfMismatch<Animal, Dog>().at(0), "H takes Animal, but only that exact type"));
    CHECK(contains(logOfMismatch<int, short>().at(0), "exact"));
    CHECK(contains(logOfMismatch<Stone, std::unique_ptr<Stone>>().at(0), "exact"));
    CHECK(contains(logOfMismatch<std::shared_ptr<Animal>, std::shared_ptr<Dog>>().at(0), "exact"));
}

/// Makes three parts, of which one is not bytes.
class OneBadPart final : public MessageToMessageEncoder<int> {
    void encode(ChannelHandlerContext& /*ctx*/, int&& bad, std::vector<Message>& out) override {
        for (int i = 0; i < 3; ++i) {
            out.push_back(i == bad ? Message{Stone{}} : Message{bytesOf("part")});
        }
    }
};

TEST_CASE("a write of several parts has one result, and the peer never gets only some") {
    Served<NioServerSocketChannel> served{
        [](Channel& child) { child.pipeline().addLast<OneBadPart>(); }};
    Channel& child = *served.child;
    CHECK(outcomeOf(child.writeAndFlush(0, child.newPromise())) == "UnsupportedOperationException");
    CHECK(outcomeOf(child.writeAndFlush(-1, child.newPromise())) == "success");
    CHECK(served.peer.receive(12) == "partpartpart");
    CHECK(outcomeOf(child.writeAndFlush(1, child.newPromise())) == "UnsupportedOperationException");
    CHECK(endingSeenBy(served.peer) == "a reset");
}

}  // namespace
}  // namespace eddy::testing
