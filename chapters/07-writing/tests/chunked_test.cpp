#include <map>

#include "served.hpp"
#include "streams.hpp"

namespace eddy::testing {
namespace {

struct ChunkedFixture : ProbeFixture {
    EmbeddedChannel embedded{std::make_shared<ChunkedWriteHandler>()};
    Channel& channel = embedded.channel();
    std::shared_ptr<std::atomic<std::size_t>> made = std::make_shared<std::atomic<std::size_t>>();
};

TEST_CASE_FIXTURE(ChunkedFixture, "a stream is made only as fast as the peer takes it") {
    embedded.setPeerReading(false);
    channel.write(patternStream(kMiB, made), watched("stream", channel));
    embedded.runPendingTasks();
    CHECK(*made == WriteBufferWaterMark{}.low + 16384);  // and one ahead
    CHECK(events.take().empty());
    embedded.setPeerReading(true);
    CHECK((sentBy(embedded) == pattern(kMiB)));
    CHECK(events.take() == Lines{"stream success"});
}

TEST_CASE_FIXTURE(ChunkedFixture, "writes and streams keep their order, and so do their results") {
    channel.write(patternStream(40'000), watched("first", channel));
    channel.write(bytesOf("between"), watched("between", channel));
    channel.write(patternStream(0), watched("empty", channel));
    channel.write(patternStream(5), watched("last", channel));
    embedded.runPendingTasks();
    CHECK((sentBy(embedded) == pattern(40'000) + "between" + pattern(5)));
    CHECK(events.take() ==
          Lines{"first success", "between success", "empty success", "last success"});
    CHECK(channel.pendingWriteBytes() == 0);
}

TEST_CASE_FIXTURE(ChunkedFixture, "what waits behind a stream makes the channel unwritable") {
    embedded.setPeerReading(false);
    embedded.writeOutbound(patternStream(kMiB));
    CHECK(channel.isWritable());
    SUBCASE("another stream") {
        embedded.writeOutbound(patternStream(1));
    }
    SUBCASE("bytes") {
        embedded.writeOutbound(bytesOf(pattern(40'000)));
    }
    SUBCASE("a message whose size nobody knows") {
        embedded.writeOutbound(std::vector<char>(kMiB));
    }
    CHECK_FALSE(channel.isWritable());
    embedded.setPeerReading(true);
    CHECK(channel.isWritable());
}

TEST_CASE_FIXTURE(ChunkedFixture, "a stream that has ended is followed by a clean end") {
    const ChannelFuture written = channel.write(patternStream(kMiB), channel.newPromise());
    SUBCASE("from its listener") {
        written.addListener([](const ChannelFuture& sent) { sent.channel()->close(); });
    }
    SUBCASE("from closeAfterFlush") {
        closeAfterFlush(channel);
    }
    embedded.runPendingTasks();
    CHECK(sentBy(embedded).size() == kMiB);
    CHECK(embedded.ending() == EmbeddedChannel::Ending::EndOfStream);
}

TEST_CASE_FIXTURE(ChunkedFixture, "a stream that is cut short fails, and resets the peer") {
    embedded.setPeerReading(false);
    channel.write(patternStream(kMiB), watched("stream", channel));
    channel.write(bytesOf("behind"), watched("behind", channel));
    embedded.runPendingTasks();
    SUBCASE("by a close") {
        channel.close();
    }
    SUBCASE("by the handler's removal") {
        channel.pipeline().remove("ChunkedWriteHandler#0");
    }
    embedded.runPendingTasks();
    CHECK(events.take() == Lines{"stream ClosedChannelException", "behind ClosedChannelException"});
    CHECK(embedded.ending() == EmbeddedChannel::Ending::Reset);
}

TEST_CASE_FIXTURE(ChunkedFixture,
                  "a stream whose function throws fails with that, and resets the peer") {
    channel.write(ChunkedInput{[]() -> std::optional<ByteBuf> { throw Boom{}; }},
                  watched("stream", channel));
    embedded.runPendingTasks();
    CHECK(events.take() == Lines{"stream Boom"});
    CHECK(embedded.ending() == EmbeddedChannel::Ending::Reset);
}

TEST_CASE("however fast the reader, a pass makes only the low-water mark's worth of a stream") {
    std::map<std::uint64_t, int> chunksInPass;
    Served<NioServerSocketChannel> served{
        [](Channel& child) { child.pipeline().addLast<ChunkedWriteHandler>(); }};
    served.loop.setIoRatio(100);
    const auto next = [&, left = 200]() mutable -> std::optional<ByteBuf> {
        if (left-- == 0) {
            return std::nullopt;
        }
        ++chunksInPass[served.loop.passCount()];
        return bytesOf(pattern(16384));
    };
    const ChannelFuture written =
        served.child->write(ChunkedInput{next}, served.child->newPromise());
    served.peer.receive(std::size_t{200} * 16384);
    REQUIRE(outcomeOf(written) == "success");
    CHECK(chunksInPass.size() == 100);
}

TEST_CASE_FIXTURE(ChunkedFixture, "nothing waits behind a stream once the channel has closed") {
    embedded.setPeerReading(false);
    channel.write(patternStream(kMiB), channel.newPromise());
    channel.abort();
    CHECK(kindOf(channel.write(bytesOf("x"), channel.newPromise()).cause()) ==
          "ClosedChannelException");
    CHECK(kindOf(channel.write(patternStream(1), channel.newPromise()).cause()) ==
          "ClosedChannelException");
}

TEST_CASE_FIXTURE(ChunkedFixture, "a stream after closeAfterFlush does not spoil its clean end") {
    embedded.setPeerReading(false);
    channel.write(bytesOf("last"));
    closeAfterFlush(channel);
    channel.write(patternStream(kMiB), watched("too late", channel));
    embedded.runPendingTasks();
    embedded.setPeerReading(true);
    CHECK(sentBy(embedded) == "last");
    CHECK(embedded.ending() == EmbeddedChannel::Ending::EndOfStream);
    CHECK(events.take() == Lines{"too late ClosedChannelException"});
}

}  // namespace
}  // namespace eddy::testing
