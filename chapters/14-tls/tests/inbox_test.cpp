#include "tls_fixture.hpp"

namespace eddy::testing {
namespace {

/// A cipher that hides nothing. A "?" is bytes that give no text, and a "$" is the close_notify.
class InboxHost final : public ChannelHandler {
public:
    void handlerAdded(ChannelHandlerContext& ctx) override { inbox.emplace(ctx); }
    void handlerRemoved(ChannelHandlerContext& /*ctx*/) override { inbox->drop(); }
    void read(ChannelHandlerContext& /*ctx*/) override { inbox->read(); }
    void channelReadComplete(ChannelHandlerContext& /*ctx*/) override {
        inbox->channelReadComplete();
    }

    void channelRead(ChannelHandlerContext& /*ctx*/, Message&& message) override {
        std::string text = message.as<ByteBuf>().toString();
        std::erase(text, '?');
        const bool ends = std::erase(text, '$') > 0;
        inbox->add(bytesOf(text));
        if (ends) {
            inbox->end();
        }
    }

    std::optional<Inbox> inbox;
};

struct InboxRig : Rig {
    InboxRig() : Rig{std::make_shared<InboxHost>()} {
        channel.setOption(option::kAllowHalfClosure, true);
    }

    /// As a handshake's last read does, whether or not anyone wants it.
    Lines force(std::string_view bytes) {
        embedded.writeInbound(bytesOf(bytes));
        return heard();
    }

    Lines ask() {
        channel.read();
        return heard();
    }
};

TEST_SUITE_BEGIN("inbox");
TEST_CASE_FIXTURE(InboxRig, "what is wanted is passed on at once, and never as an empty message") {
    app->notesPasses = true;
    embedded.writeInbound(bytesOf("a"), bytesOf("?"), bytesOf("b"));
    CHECK(heard() == Lines{"read a", "read b", "complete"});
    CHECK(feed("?") == Lines{"complete"});
}

TEST_CASE_FIXTURE(InboxRig, "the end comes once, after the pass that had the last bytes") {
    app->notesPasses = true;
    CHECK(feed("a$") == Lines{"read a", "complete", "end", "no more"});
    CHECK(feed("$") == Lines{"complete"});
    CHECK(channel.isOpen());
}

TEST_CASE_FIXTURE(InboxRig, "without half-closure the end is a close, after the last flush") {
    channel.setOption(option::kAllowHalfClosure, false);
    app->onNote = [](ChannelHandlerContext& ctx, const std::string& note) {
        if (note == "read a") {
            ctx.write(bytesOf("reply"));
        }
    };
    CHECK(feed("a$") == Lines{"read a", "inactive"});
    CHECK(sent() == "reply");
    CHECK(embedded.ending() == Ending::EndOfStream);
}

TEST_CASE_FIXTURE(InboxRig, "a pause keeps bytes and their end back, until it is released") {
    ReadPause pause = channel.pauseReading();
    CHECK(force("a") == Lines{});
    CHECK(force("b$") == Lines{});
    app->notesPasses = true;
    CHECK(heard() == Lines{});
    pause.release();
    CHECK(heard() == Lines{"read ab", "complete", "end", "no more"});
}

TEST_CASE_FIXTURE(InboxRig, "a pause that the last bytes cause keeps the end back") {
    ReadPause pause;
    app->onNote = [&pause](ChannelHandlerContext& ctx, const std::string& note) {
        if (note == "read a") {
            pause = ctx.channel().pauseReading();
        }
    };
    CHECK(feed("a$") == Lines{"read a"});
    pause = {};
    pause = channel.pauseReading();
    CHECK(heard() == Lines{});
    pause = {};
    CHECK(heard() == Lines{"end", "no more"});
}

TEST_CASE_FIXTURE(InboxRig, "with autoRead off, the bytes and the end each need a read") {
    channel.setAutoRead(false);
    CHECK(force("a$") == Lines{});
    channel.read();
    CHECK_MESSAGE(app->take() == Lines{}, "nothing may come from inside the call of read");
    CHECK(heard() == Lines{"read a"});
    CHECK(ask() == Lines{"end", "no more"});
}

TEST_CASE_FIXTURE(InboxRig, "a read that is met from what was kept leaves the socket unread") {
    channel.setAutoRead(false);
    force("a");
    CHECK(ask() == Lines{"read a"});
    CHECK_FALSE(embedded.isReading());
    CHECK(feed("b") == Lines{});
    CHECK(ask() == Lines{"read b"});
}

TEST_CASE_FIXTURE(InboxRig, "one read lasts until there is text, and no longer") {
    channel.setAutoRead(false);
    channel.read();
    CHECK(feed("?") == Lines{});
    CHECK(feed("?") == Lines{});
    CHECK(feed("a") == Lines{"read a"});
    CHECK_FALSE(embedded.isReading());
}

TEST_CASE_FIXTURE(InboxRig, "a read from inside channelRead is a new request") {
    channel.setAutoRead(false);
    app->onNote = [](ChannelHandlerContext& ctx, const std::string&) { ctx.read(); };
    channel.read();
    CHECK(feed("a") == Lines{"read a"});
    CHECK(feed("b$") == Lines{"read b", "end", "no more"});
}

TEST_CASE_FIXTURE(InboxRig, "turning autoRead off withdraws its request, and on makes one") {
    CHECK(feed("a") == Lines{"read a"});
    channel.setAutoRead(false);
    CHECK(force("b") == Lines{});
    CHECK_FALSE(embedded.isReading());
    channel.setAutoRead(true);
    CHECK(heard() == Lines{"read b"});
    CHECK(feed("c") == Lines{"read c"});
}

TEST_CASE_FIXTURE(InboxRig, "a read waits for a pause, and does not spin meanwhile") {
    channel.setAutoRead(false);
    app->notesPasses = true;
    int passes = 0;
    app->onNote = [&passes](ChannelHandlerContext& ctx, const std::string& note) {
        if (note == "complete" && ++passes < 50) {
            ctx.read();
        }
    };
    ReadPause pause = channel.pauseReading();
    force("a");
    CHECK(passes < 10);
    pause.release();
    CHECK(heard() == Lines{"read a", "complete"});
}

TEST_CASE("a request that the socket had before the inbox came still counts") {
    Rig rig{std::make_shared<ChannelHandler>()};
    rig.channel.setAutoRead(false);
    rig.channel.read();
    rig.channel.pipeline().addFirst<InboxHost>();
    CHECK(rig.feed("a") == Lines{"read a"});
}

TEST_CASE_FIXTURE(InboxRig, "nothing is passed on after a drop, or a close") {
    ReadPause pause = channel.pauseReading();
    force("a$");
    SUBCASE("a drop") {
        embedded.pipeline().get<InboxHost>()->inbox->drop();
        pause.release();
        CHECK(force("b$") == Lines{});
    }
    SUBCASE("a close") {
        pause.release();
        channel.close();
        CHECK(heard() == Lines{"inactive"});
    }
}

TEST_CASE_FIXTURE(InboxRig, "an inbox may go while it waits") {
    ReadPause pause = channel.pauseReading();
    force("a");
    embedded.pipeline().remove(*embedded.pipeline().get<InboxHost>());
    embedded.runPendingTasks();
    pause.release();
    CHECK(heard() == Lines{});
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
