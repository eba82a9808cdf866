#include <functional>

#include <eddy/detail/channel_outbound_buffer.hpp>
#include <eddy/detail/gather_limit.hpp>

#include "probe.hpp"

namespace eddy::testing {
namespace {

struct BufferFixture : ProbeFixture {
    void add(const std::string& text) {
        buffer.write(bytesOf(text), watched(text, channel.channel()));
    }

    /// What one gathering write would offer.
    Lines offered(std::size_t mostPieces = 16, std::size_t mostBytes = 1000) const {
        std::vector<iovec> room(mostPieces);
        const auto [pieces, bytes] = buffer.gather(room, mostBytes);
        Lines texts;
        std::size_t total = 0;
        for (const iovec& piece : pieces) {
            texts.emplace_back(static_cast<const char*>(piece.iov_base), piece.iov_len);
            total += piece.iov_len;
        }
        CHECK(bytes == total);
        return texts;
    }

    EmbeddedChannel channel{probe("P", "channelWritabilityChanged")};
    ChannelOutboundBuffer buffer{channel.channel().unsafe()};
};

TEST_SUITE_BEGIN("queue");

TEST_CASE_FIXTURE(BufferFixture, "only what has been flushed is offered, without the empty ones") {
    add("a");
    CHECK(offered().empty());
    add("");
    add("bc");
    buffer.addFlush();
    add("unflushed");
    CHECK(offered() == Lines{"a", "bc"});
}

TEST_CASE_FIXTURE(BufferFixture, "a gather keeps within both limits, but the first always goes") {
    for (const char* text : {"aaa", "bbb", "c"}) {
        add(text);
    }
    buffer.addFlush();
    CHECK(offered(2, 1000) == Lines{"aaa", "bbb"});
    CHECK(offered(16, 6) == Lines{"aaa", "bbb"});
    CHECK_MESSAGE(offered(16, 4) == Lines{"aaa"}, "a later buffer must not jump the queue");
    CHECK(offered(16, 1) == Lines{"aaa"});
    buffer.removeBytes(4);
    CHECK(offered() == Lines{"bb", "c"});
}

TEST_CASE_FIXTURE(BufferFixture, "a write succeeds, and stops counting, with its last byte") {
    add("aaa");
    add("bbb");
    buffer.addFlush();
    buffer.removeBytes(4);
    CHECK(events.take() == Lines{"aaa success"});
    CHECK(buffer.pending().total() == 3 + 96);
    buffer.removeBytes(2);
    CHECK(events.take() == Lines{"bbb success"});
    CHECK(buffer.pending().total() == 0);
}

TEST_CASE_FIXTURE(BufferFixture, "an empty write completes in its turn, once it has been flushed") {
    add("a");
    add("");
    buffer.addFlush();
    add("");
    buffer.removeBytes(0);
    CHECK(events.take().empty());
    buffer.removeBytes(1);
    CHECK(events.take() == Lines{"a success", " success"});
}

TEST_CASE_FIXTURE(BufferFixture, "a listener that closes does not fail a write that was sent") {
    const ChannelPromise first = channel.channel().newPromise();
    first.future().addListener(
        [this](const auto&) { buffer.failAll(std::make_exception_ptr(Boom{})); });
    buffer.write(bytesOf("1"), first);
    add("sent");
    add("unsent");
    buffer.addFlush();
    buffer.removeBytes(5);
    CHECK_MESSAGE(events.take() == (Lines{"sent success", "unsent Boom"}),
                  "the kernel has had the second write too");
}

TEST_CASE_FIXTURE(BufferFixture,
                  "a handler that closes as the channel turns writable upsets no order") {
    struct Closer final : ChannelHandler {
        explicit Closer(Writer& writer) : closed{&writer} {}
        void channelWritabilityChanged(ChannelHandlerContext& /*ctx*/) override {
            closed->failAll(nullptr);
        }
        Writer* closed;
    };
    buffer.write(bytesOf(pattern(100'000)), watched("large", channel.channel()));
    add("small");
    buffer.addFlush();
    events.take();
    channel.pipeline().addFirst<Closer>(buffer);
    buffer.removeBytes(100'005);
    CHECK(events.take() == Lines{"large success", "small success"});
}

TEST_CASE_FIXTURE(BufferFixture, "whoever waits for the flushed writes runs after the last") {
    const auto wait = [this] { buffer.whenSent([this] { events.add("all sent"); }); };
    wait();
    CHECK(events.take() == Lines{"all sent"});
    add("a");
    buffer.addFlush();
    add("unflushed");
    wait();
    CHECK(events.take().empty());
    SUBCASE("it is sent") {
        buffer.removeBytes(1);
        CHECK(events.take() == Lines{"a success", "all sent"});
    }
    SUBCASE("it fails") {
        buffer.failAll(std::make_exception_ptr(Boom{}));
        CHECK(events.take() == Lines{"a Boom", "all sent", "unflushed Boom"});
    }
}

TEST_CASE_FIXTURE(BufferFixture, "a listener may write and flush, however often") {
    int left = 100;
    std::function<void()> writeMore = [&] {
        const ChannelPromise promise = channel.channel().newPromise();
        promise.future().addListener([&](const auto&) {
            for (int i = 0; i < 3 && left-- > 0; ++i) {
                writeMore();
            }
            buffer.addFlush();
        });
        buffer.write(bytesOf("x"), promise);
    };
    writeMore();
    buffer.addFlush();
    std::size_t sent = 0;
    while (const std::size_t size = offered().size()) {
        buffer.removeBytes(size);
        sent += size;
    }
    CHECK(sent == 101);
    CHECK(buffer.pendingBytes() == 0);
}

TEST_CASE_FIXTURE(BufferFixture,
                  "every write that is left fails once, in order, and stops counting") {
    add("begun");
    add("flushed");
    buffer.addFlush();
    buffer.removeBytes(1);
    const ChannelPromise meddler = channel.channel().newPromise();
    meddler.future().addListener([this](const auto&) { buffer.failAll(nullptr); });
    buffer.write(bytesOf("x"), meddler);
    const LogCapture log;
    buffer.failAll(nullptr);
    CHECK(events.take() == Lines{"begun ClosedChannelException", "flushed ClosedChannelException"});
    CHECK(stateOf(meddler.future()) == "ClosedChannelException");
    CHECK(buffer.pendingBytes() == 0);
    CHECK(buffer.flushedCount() == 0);
    CHECK(log.lines().empty());
}

TEST_CASE_FIXTURE(BufferFixture, "a write with no promise fails into the pipeline") {
    channel.pipeline().addLast(lastProbe("Z", "exceptionCaught"));
    buffer.write(bytesOf("a"), {});
    buffer.failAll(std::make_exception_ptr(Boom{}));
    CHECK(events.take() == Lines{"Z exceptionCaught Boom"});
}

TEST_CASE_FIXTURE(BufferFixture, "a write that is refused leaves no trace") {
    CHECK_THROWS_AS(buffer.write(7, {}), UnsupportedOperationException);
    buffer.addFlush();
    CHECK(buffer.flushedCount() == 0);
    CHECK(buffer.pendingBytes() == 0);
}

TEST_CASE_FIXTURE(BufferFixture,
                  "bytes are unsent, flushed or not, unless they came after the seal") {
    add("");
    CHECK_FALSE(buffer.hasUnsent());
    add("a");
    CHECK(buffer.hasUnsent());
    buffer.addFlush();
    buffer.flushNoMore();
    add("late");
    buffer.addFlush();
    CHECK(offered() == Lines{"a"});
    buffer.removeBytes(1);
    CHECK_FALSE(buffer.hasUnsent());
}

TEST_SUITE_END();

TEST_CASE("the gather limit follows what the socket takes") {
    GatherLimit limit{10'000};
    limit.record(20'000, 20'000);
    CHECK(limit.bytes() == 40'000);
    limit.record(30'000, 100);
    CHECK(limit.bytes() == 15'000);
    limit.record(4096, 1);
    CHECK(limit.bytes() == 15'000);
}

}  // namespace
}  // namespace eddy::testing
