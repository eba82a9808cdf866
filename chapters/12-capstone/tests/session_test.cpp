#include "session.hpp"

#include <eddy/hold_while_unwritable.hpp>

#include "probe.hpp"
#include "served.hpp"

namespace eddy::testing {
namespace {

using namespace ch12;

Request requestOf(const Lines& words) {
    Request request;
    for (const std::string& word : words) {
        request.add(word);
    }
    return request;
}

struct SessionFixture : ProbeFixture {
    /// Every reply that has been flushed.
    std::string sent() {
        std::string bytes;
        while (const auto part = channel.readOutbound<ByteBuf>()) {
            bytes += part->view();
        }
        return bytes;
    }

    Store store{kMiB};
    EmbeddedChannel channel{probe("P", "write flush"), std::make_shared<Session>(store)};
};

TEST_CASE_FIXTURE(SessionFixture, "the replies to one pass go out in one write and one flush") {
    channel.writeInbound(requestOf({"PING"}), requestOf({}), requestOf({"ECHO", "hi"}));
    CHECK(events.take() == Lines{R"(P write "+PONG\r\n$2\r\nhi\r\n")", "P flush"});
}

TEST_CASE_FIXTURE(SessionFixture, "a large batch is written before the pass ends") {
    channel.pipeline().fireChannelRead(requestOf({"ECHO", pattern(Session::kBatchBytes)}));
    CHECK_MESSAGE(events.count("write") == 1, "the water marks see only what has been written");
    channel.pipeline().fireChannelReadComplete();
    CHECK(sent().size() > Session::kBatchBytes);
}

TEST_CASE_FIXTURE(SessionFixture, "QUIT is answered, closes, and is the last request to be run") {
    channel.writeInbound(requestOf({"QUIT"}), requestOf({"PING"}));
    CHECK(sent() == "+OK\r\n");
    CHECK_FALSE(channel.channel().isOpen());
}

TEST_CASE_FIXTURE(SessionFixture,
                  "a protocol error is answered behind the good requests, and closes") {
    channel.writeInbound(requestOf({"PING"}), ProtocolError{"nonsense"});
    CHECK(sent() == "+PONG\r\n-ERR Protocol error: nonsense\r\n");
    CHECK_FALSE(channel.channel().isOpen());
}

TEST_CASE("a client that reads late still gets the reply before its QUIT") {
    Store store{kMiB};
    Served<NioServerSocketChannel> served{[&store](Channel& child) {
                                              child.setOption(option::kSoSndBuf, 4096);
                                              child.pipeline().addLast<Session>(store);
                                          },
                                          4096};
    const std::string value = pattern(256 * kKiB);
    served.onLoop([&] {
        ChannelPipeline& pipeline = served.child->pipeline();
        pipeline.fireChannelRead(requestOf({"ECHO", value}));
        pipeline.fireChannelRead(requestOf({"QUIT"}));
        pipeline.fireChannelReadComplete();
    });
    CHECK_MESSAGE(served.peer.receiveAll().ends_with(value + "\r\n+OK\r\n"),
                  "a plain close drops what the kernel has not taken");
    served.peer.close();
}

TEST_CASE("requests that are still held when the channel closes are not run") {
    Store store{kMiB};
    EmbeddedChannel channel{std::make_shared<HoldWhileUnwritable>(),
                            std::make_shared<Session>(store)};
    channel.setWritable(false);
    channel.pipeline().fireChannelRead(requestOf({"SET", "k", "v"}));
    channel.finish();
    CHECK(store.withKeys([](const Keyspace& keys) { return keys.size(); }) == 0);
}

TEST_CASE_FIXTURE(SessionFixture, "the body of an HTTP request is not run") {
    channel.writeInbound(requestOf({"POST", "/", "HTTP/1.1"}), requestOf({"SET", "k", "v"}));
    CHECK(store.withKeys([](const Keyspace& keys) { return keys.size(); }) == 0);
}

TEST_CASE_FIXTURE(SessionFixture, "a short batch waits in no more than twice its own size") {
    channel.writeInbound(requestOf({"PING"}));
    const std::optional<ByteBuf> batch = channel.readOutbound<ByteBuf>();
    REQUIRE(batch);
    CHECK(batch->capacity() <= 2 * batch->readableBytes());
}

TEST_CASE_FIXTURE(SessionFixture, "a protocol and a transaction belong to one connection") {
    channel.writeInbound(requestOf({"HELLO", "3"}), requestOf({"MULTI"}));
    channel.writeInbound(requestOf({"SET", "k", "v"}));
    EmbeddedChannel other{std::make_shared<Session>(store)};
    other.writeInbound(requestOf({"GET", "k"}));
    CHECK(other.readOutbound<ByteBuf>().value().view() == "$-1\r\n");
}

TEST_CASE("the sweep removes keys that nobody asks for") {
    const auto clock = std::make_shared<ManualClock>();
    Store store{kMiB, clock};
    EmbeddedChannel channel{std::make_shared<Session>(store)};
    store.sweepOn(channel.channel().eventLoop());
    channel.writeInbound(requestOf({"SET", "k", "v", "PX", "5"}));
    clock->advance(5ms);
    channel.advanceTimeBy(100ms);
    CHECK(store.withKeys([](const Keyspace& keys) { return keys.usedBytes(); }) == 0);
}

}  // namespace
}  // namespace eddy::testing
