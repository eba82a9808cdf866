#include "tls_fixture.hpp"

namespace eddy::testing {
namespace {

/// The writing half of an SslHandler, whose handshake is over.
class NotifierHost final : public ChannelHandler {
public:
    void handlerAdded(ChannelHandlerContext& ctx) override {
        partsOf(ctx.channel()).part<Farewell::Slot>() = {&notifier.emplace(ctx, engines.server)};
    }

    void handlerRemoved(ChannelHandlerContext& ctx) override {
        partsOf(ctx.channel()).part<Farewell::Slot>() = {};
    }

    void write(ChannelHandlerContext& ctx, Message&& message,
               const ChannelPromise& promise) override {
        ctx.write(bytesOf(recordsOf(engines.server, message.as<ByteBuf>().view())), promise);
    }

    Meeting engines;
    std::optional<CloseNotifier> notifier;
};

struct NotifierRig : Rig {
    NotifierRig() : Rig{std::make_shared<NotifierHost>()} {}

    /// What the peer has read since last time, and a "$" if it has had a close_notify.
    std::string peerReads() { return textIn(host->engines.client, sent()); }

    std::shared_ptr<NotifierHost> host = embedded.pipeline().get<NotifierHost>();
};

TEST_SUITE_BEGIN("farewell");
TEST_CASE_FIXTURE(NotifierRig, "each clean ending sends a close_notify behind the last reply") {
    send("reply");
    std::optional<ChannelFuture> ended;
    SUBCASE("close") {
        ended = channel.close();
        CHECK_FALSE(channel.isOpen());
    }
    SUBCASE("shutdownOutput") {
        ended = channel.shutdownOutput();
    }
    SUBCASE("closeAfterFlush") {
        ended = closeAfterFlush(channel);
    }
    SUBCASE("closeGracefully") {
        closeGracefully(channel, 1s);
        ended = channel.closeFuture();
    }
    CHECK(peerReads() == "reply$");
    CHECK(embedded.ending() == Ending::EndOfStream);
    CHECK(stateOf(*ended) == "success");
}

TEST_CASE_FIXTURE(NotifierRig, "there is only ever one, and only a close counts as closing") {
    channel.shutdownOutput();
    CHECK(peerReads() == "$");
    CHECK_FALSE(host->notifier->isClosing());
    CHECK(stateOf(channel.shutdownOutput()) == "ClosedChannelException");
    SUBCASE("close") {
        channel.close();
    }
    SUBCASE("closeAfterFlush") {
        closeAfterFlush(channel);
    }
    CHECK(host->notifier->isClosing());
    CHECK(sent() == "");
    CHECK(heard() == Lines{"inactive"});
}

TEST_CASE_FIXTURE(NotifierRig, "a close that cuts a reply off sends none") {
    OwedReply reply;
    SUBCASE("it has not been flushed") {
        channel.write(bytesOf("reply"), channel.newPromise());
    }
    SUBCASE("it is owed") {
        reply = oweReply();
    }
    channel.close();
    CHECK(peerReads() == "");
    CHECK(embedded.ending() == Ending::Reset);
}

TEST_CASE_FIXTURE(NotifierRig, "a close or a shutdown does not wait for a reply that is unsent") {
    embedded.setPeerReading(false);
    const ChannelFuture written = send("reply");
    SUBCASE("close") {
        CHECK(stateOf(channel.close()) == "success");
    }
    SUBCASE("close, behind a closeAfterFlush") {
        closeAfterFlush(channel);
        embedded.runPendingTasks();
        CHECK(stateOf(channel.close()) == "success");
    }
    SUBCASE("shutdownOutput") {
        CHECK(stateOf(channel.shutdownOutput()) == "success");
    }
    embedded.setPeerReading(true);
    CHECK(stateOf(written) == "ClosedChannelException");
    CHECK(peerReads() == "");
}

TEST_CASE_FIXTURE(NotifierRig, "closeAfterFlush sends one behind late replies, with no deadline") {
    embedded.setPeerReading(false);
    OwedReply reply = oweReply();
    channel.write(bytesOf("early "));
    closeAfterFlush(channel);
    reply->write(bytesOf("late"));
    reply.release();
    embedded.advanceTimeBy(1h);
    embedded.setPeerReading(true);
    CHECK(peerReads() == "early late$");
    CHECK(embedded.ending() == Ending::EndOfStream);
}

TEST_CASE_FIXTURE(NotifierRig, "an ending waits for the kernel to take the close_notify") {
    embedded.setPeerReading(false);
    std::vector<ChannelFuture> endings;
    SUBCASE("close") {
        endings = {channel.close()};
        embedded.advanceTimeBy(CloseNotifier::kPatience - 1ms);
    }
    SUBCASE("shutdownOutput, with no deadline") {
        endings = {channel.shutdownOutput()};
        embedded.advanceTimeBy(1h);
    }
    SUBCASE("closeAfterFlush, with no deadline") {
        endings = {closeAfterFlush(channel)};
        embedded.advanceTimeBy(1h);
    }
    SUBCASE("and so does a second") {
        endings = {channel.shutdownOutput(), channel.close()};
    }
    CHECK(embedded.ending() == Ending::None);
    embedded.setPeerReading(true);
    CHECK(peerReads() == "$");
    CHECK(embedded.ending() == Ending::EndOfStream);
    for (const ChannelFuture& ending : endings) {
        CHECK(stateOf(ending) == "success");
    }
}

TEST_CASE_FIXTURE(NotifierRig, "a close that has waited long enough goes on, with no reset") {
    send("reply");
    embedded.setPeerReading(false);
    SUBCASE("alone") {}
    SUBCASE("behind a shutdown") {
        channel.shutdownOutput();
    }
    const ChannelFuture closed = channel.close();
    embedded.advanceTimeBy(CloseNotifier::kPatience);
    CHECK(stateOf(closed) == "success");
    CHECK(embedded.ending() == Ending::EndOfStream);
    CHECK(channel.unsafe().wasCut());
    CHECK(peerReads() == "reply");
    CHECK(heard() == Lines{"inactive"});
}

TEST_CASE_FIXTURE(NotifierRig, "a close from the last write's listener is clean") {
    embedded.setPeerReading(false);
    send("reply").addListener([](const ChannelFuture& sent) { sent.channel()->close(); });
    embedded.setPeerReading(true);
    CHECK(peerReads() == "reply$");
    CHECK(embedded.ending() == Ending::EndOfStream);
}

TEST_CASE_FIXTURE(NotifierRig, "an ending completes if the channel is reset first, or meanwhile") {
    embedded.setPeerReading(false);
    const ChannelFuture waiting = channel.close();
    channel.abort();
    const ChannelFuture late = channel.close();
    embedded.advanceTimeBy(1h);
    CHECK(stateOf(waiting) == "success");
    CHECK(stateOf(late) == "success");
    CHECK(heard() == Lines{"inactive"});
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
