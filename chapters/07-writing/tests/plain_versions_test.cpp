// What one would write first, each beside the input that breaks it. The lesson quotes both.

#include <deque>

#include "served.hpp"

namespace eddy::testing::plain {
namespace {

void sendAll(Socket& socket, std::string_view bytes) {
    while (!bytes.empty()) {
        bytes.remove_prefix(socket.write(bytes));  // 0 if the socket is full
    }
}

TEST_CASE("a plain sendAll spins for as long as the socket is full") {
    Connection connection = Connection::open();
    const FailingCalls full{Call::Send, std::vector<int>(1000, EAGAIN)};
    const std::size_t before = callCount(Call::Send);
    sendAll(connection.ours, "hello");
    CHECK(callCount(Call::Send) - before == 1001);  // and no other channel had a turn
}

struct PlainQueue {
    struct Entry {
        std::size_t left;
        std::function<void(bool sent)> listener;
    };

    void removeBytes(std::size_t written) {
        while (!entries.empty() && written >= entries.front().left) {
            written -= entries.front().left;
            finishFirst(true);
        }
        if (!entries.empty()) {
            entries.front().left -= written;
        }
    }

    void close() {
        while (!entries.empty()) {
            finishFirst(false);
        }
    }

    void finishFirst(bool sent) {
        const Entry first = std::move(entries.front());
        entries.pop_front();
        first.listener(sent);
    }

    std::deque<Entry> entries;
};

TEST_CASE("a plain queue fails a write that was sent, if an earlier one's listener closes") {
    PlainQueue queue;
    Journal second;
    queue.entries.push_back({100, [&](bool /*sent*/) { queue.close(); }});
    queue.entries.push_back({100, [&](bool sent) { second.add(sent ? "sent" : "failed"); }});
    queue.removeBytes(200);  // the kernel has taken both
    CHECK(second.take() == Lines{"failed"});
}

struct OneMark {
    void setTotal(std::size_t total) {
        const bool below = total <= 65536;
        events += std::exchange(writable, below) != below ? 1 : 0;
    }

    bool writable = true;
    int events = 0;
};

TEST_CASE("with one plain mark, a slow reader causes two events for every write") {
    OneMark mark;
    for (int i = 0; i < 100; ++i) {
        mark.setTotal(65536 + 100);  // the handler writes until it is told to stop
        mark.setTotal(65536);        // the peer takes one message
    }
    CHECK(mark.events == 200);
}

void replyAndClose(Channel& channel, const std::string& reply) {
    channel.writeAndFlush(bytesOf(reply), channel.newPromise());
    channel.close();
}

TEST_CASE("a plain close after a reply works until the reply is large") {
    Served<NioServerSocketChannel> served{[](Channel&) {}, 16384};
    SUBCASE("small") {
        replyAndClose(*served.child, "bye");
        CHECK(served.peer.receiveAll() == "bye");
    }
    SUBCASE("large") {
        served.onLoop([&] { replyAndClose(*served.child, pattern(16 * kMiB)); });
        CHECK(endingSeenBy(served.peer) == "a reset");
    }
}

struct WriteWhileWritable final : ChannelHandler {
    void handlerAdded(ChannelHandlerContext& ctx) override { channelWritabilityChanged(ctx); }

    void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
        while (chunksLeft > 0 && ctx.channel().isWritable()) {
            --chunksLeft;
            ctx.writeAndFlush(bytesOf(pattern(16384)));
        }
    }

    int chunksLeft = 500;
};

TEST_CASE("a plain stream to a fast reader is all sent in one callback") {
    EmbeddedChannel channel;  // its peer takes everything at once
    const auto stream = std::make_shared<WriteWhileWritable>();
    channel.pipeline().addLast(stream);
    CHECK(stream->chunksLeft == 0);  // before the loop has had control back
}

}  // namespace
}  // namespace eddy::testing::plain
