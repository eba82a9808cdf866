#include "conflater.hpp"

#include "probe.hpp"

namespace eddy::testing {
namespace {

using ch07::Conflater;
using ch07::Update;

/// Sits nearer the head, and watches how it is written to.
struct Inspector final : ChannelHandler {
    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override {
        whileFull += ctx.channel().isWritable() ? 0 : 1;
        ctx.write(std::move(message), promise);
    }

    void flush(ChannelHandlerContext& ctx) override {
        deepestFlush = std::max(deepestFlush, ++depth);
        ctx.flush();
        --depth;
    }

    int whileFull = 0;
    int depth = 0;
    int deepestFlush = 0;
};

/// The channel starts unwritable.
struct ConflaterFixture : ProbeFixture {
    ConflaterFixture() { embedded.setWritable(false); }

    /// An update such as "a1", whose key is its first letter.
    static Update update(const std::string& text) { return {text.substr(0, 1), bytesOf(text)}; }

    void publish(const Lines& texts) {
        for (const std::string& text : texts) {
            channel.writeAndFlush(update(text));
        }
    }

    std::string catchUp() {
        embedded.setWritable(true);
        return sentBy(embedded);
    }

    std::shared_ptr<Inspector> inspector = std::make_shared<Inspector>();
    EmbeddedChannel embedded{inspector, std::make_shared<Conflater>()};
    Channel& channel = embedded.channel();
};

TEST_SUITE_BEGIN("conflater");

TEST_CASE_FIXTURE(ConflaterFixture, "a peer that keeps up gets every update, when it is flushed") {
    catchUp();
    channel.write(update("a1"));
    channel.write(update("a2"));
    CHECK(sentBy(embedded).empty());
    channel.flush();
    CHECK(sentBy(embedded) == "a1a2");
}

TEST_CASE_FIXTURE(ConflaterFixture, "a newer update takes the place of the one that waits") {
    publish({"b1", "a1", "b2", "c1", "b3"});
    CHECK(channel.pendingWriteBytes() == 0);
    CHECK(catchUp() == "b3a1c1");
    embedded.setWritable(false);
    publish({"a2", "b4"});
    CHECK(catchUp() == "a2b4");
}

TEST_CASE_FIXTURE(ConflaterFixture, "no update crosses any other message, in either direction") {
    publish({"a1", "a2"});
    channel.write(bytesOf("|"));
    publish({"a3", "b1", "a4"});
    CHECK(catchUp() == "a2|a4b1");
}

TEST_CASE_FIXTURE(ConflaterFixture, "an update that was replaced ends as its replacement does") {
    channel.write(update("a1"), watched("first", channel));
    channel.write(update("a2"), watched("second", channel));
    publish({"a3"});
    embedded.setPeerReading(false);
    catchUp();
    CHECK_MESSAGE(events.take().empty(), "the kernel has had nothing yet");
    SUBCASE("it is sent") {
        embedded.setPeerReading(true);
        CHECK(events.take() == Lines{"first success", "second success"});
    }
    SUBCASE("it fails") {
        embedded.pipeline().addLast(lastProbe("Z", ""));
        channel.close();
        CHECK(events.take() ==
              Lines{"first ClosedChannelException", "second ClosedChannelException"});
    }
}

TEST_CASE_FIXTURE(ConflaterFixture,
                  "it stops when the channel is full again, and what is left can be replaced") {
    channel.setOption(option::kWriteBufferWaterMark, {.low = 1, .high = 50});
    publish({"a1", "b1"});
    channel.write(bytesOf("|"));
    publish({"a2"});
    embedded.setPeerReading(false);
    catchUp();
    publish({"a3", "c1"});
    embedded.setPeerReading(true);
    CHECK(sentBy(embedded) == "a1b1|a3c1");
    CHECK(inspector->whileFull == 0);
}

TEST_CASE_FIXTURE(ConflaterFixture, "a long queue does not make a deep stack") {
    channel.setOption(option::kWriteBufferWaterMark, {.low = 1, .high = 50});
    for (int i = 0; i < 200; ++i) {
        channel.write(Update{std::to_string(i), bytesOf("x")});
    }
    CHECK(catchUp().size() == 200);
    CHECK(inspector->deepestFlush <= 2);
}

TEST_CASE_FIXTURE(ConflaterFixture, "what a listener writes goes behind all that waits") {
    channel.setOption(option::kWriteBufferWaterMark, {.low = 1, .high = 50});
    channel.write(update("a1"), channel.newPromise()).addListener([this](const auto&) {
        publish({"a2", "c2"});
    });
    publish({"b1", "c1"});
    CHECK(catchUp() == "a1b1c2a2");
}

TEST_CASE_FIXTURE(ConflaterFixture,
                  "other handlers hear of writability, and cannot jump the queue") {
    struct Eager final : ChannelHandler {
        void channelWritabilityChanged(ChannelHandlerContext& ctx) override {
            ctx.channel().writeAndFlush(bytesOf("!"));
            ctx.fireChannelWritabilityChanged();
        }
    };
    publish({"a1"});
    SUBCASE("one that hears after it") {
        embedded.pipeline().addLast<Eager>();
    }
    SUBCASE("one that hears before it") {
        embedded.pipeline().addFirst<Eager>();
    }
    CHECK(catchUp() == "a1!");
}

TEST_CASE_FIXTURE(ConflaterFixture, "when the last waiting write has been sent, nothing is owed") {
    channel.write(update("a1"), channel.newPromise()).addListener([this](const auto&) {
        channel.close();
    });
    CHECK(catchUp() == "a1");
    embedded.runPendingTasks();
    CHECK(embedded.ending() == EmbeddedChannel::Ending::EndOfStream);
}

TEST_CASE_FIXTURE(ConflaterFixture, "a close fails what waits, and the peer can tell") {
    channel.write(update("a1"), watched("waiting", channel));
    channel.close();
    channel.write(update("b1"), watched("late", channel));
    embedded.runPendingTasks();
    CHECK(events.count("ClosedChannelException") == 2);
    CHECK(embedded.ending() == EmbeddedChannel::Ending::Reset);
}

TEST_CASE_FIXTURE(ConflaterFixture, "an ending that waits for replies waits for these") {
    publish({"a1", "b1"});
    closeAfterFlush(channel);
    embedded.runPendingTasks();
    CHECK(catchUp() == "a1b1");
    embedded.runPendingTasks();
    CHECK(embedded.ending() == EmbeddedChannel::Ending::EndOfStream);
}

TEST_CASE_FIXTURE(ConflaterFixture, "if it is removed, what waits goes on, and nothing is owed") {
    publish({"a1", "b1", "a2"});
    const std::shared_ptr<Conflater> conflater = embedded.pipeline().get<Conflater>();
    embedded.pipeline().remove(*conflater);
    CHECK(catchUp() == "a2b1");
    embedded.finish();
    CHECK(embedded.ending() == EmbeddedChannel::Ending::EndOfStream);
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
