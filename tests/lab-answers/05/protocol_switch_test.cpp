#include "protocol_switch.hpp"

#include "probe.hpp"

namespace eddy::testing {
namespace {

using ch05::ProtocolSwitch;
using ch05::Route;

/// Each route's handler, and Z behind the switch, note what they hear. The patience is 5 s.
struct SwitchFixture : ProbeFixture {
    Route route(const std::string& prefix, const std::string& name) {
        const auto keep = [this](ChannelHandlerContext& /*ctx*/, Message&& message) {
            got += message.as<ByteBuf>().view();
        };
        return {prefix, [this, name, keep] {
                    return probe(name, "channelActive channelReadComplete", keep);
                }};
    }

    void open(std::vector<Route> routes) {
        embedded.emplace(
            std::make_shared<ProtocolSwitch>(std::move(routes), 5s),
            lastProbe("Z", "channelActive channelReadComplete channelInactive exceptionCaught"));
    }

    Lines send(std::string_view bytes) {
        embedded->peerSends(bytesOf(bytes));
        return events.take();
    }

    static Lines chosen(const std::string& name) {
        return {name + " channelActive", "Z channelActive", name + " channelReadComplete",
                "Z channelReadComplete"};
    }

    std::string got;
    std::optional<EmbeddedChannel> embedded;
};

TEST_SUITE_BEGIN("switch");

TEST_CASE_FIXTURE(SwitchFixture,
                  "the chosen handler takes the switch's place, and gets every byte") {
    open({route("GET ", "http"), route("SSH-", "ssh")});
    const Lines before = embedded->pipeline().names();
    CHECK_MESSAGE(events.take().empty(), "nobody hears channelActive before the choice");
    CHECK(send("SSH-2.0") == chosen("ssh"));
    send(" GET ");
    CHECK(got == "SSH-2.0 GET ");
    CHECK(embedded->pipeline().names() == before);
    CHECK(embedded->pipeline().get<ProtocolSwitch>() == nullptr);
}

TEST_CASE_FIXTURE(SwitchFixture,
                  "a prefix may come a byte at a time, and nobody hears of those reads") {
    using namespace std::string_literals;
    open({route("\0\xff!"s, "binary"), route("", "other")});
    CHECK(send("\0"s).empty());
    CHECK(send("\xff").empty());
    CHECK(send("!") == chosen("binary"));
    CHECK(got == "\0\xff!"s);
}

TEST_CASE_FIXTURE(SwitchFixture, "the longest prefix wins, in whichever order the routes are") {
    SUBCASE("shortest first") {
        open({route("P", "short"), route("PRI", "long"), route("", "other")});
    }
    SUBCASE("longest first") {
        open({route("PRI", "long"), route("", "other"), route("P", "short")});
    }
    CHECK_MESSAGE(send("PR").empty(), "a longer prefix may still match");
    CHECK(send("I *") == chosen("long"));
}

TEST_CASE_FIXTURE(SwitchFixture, "the choice is made as soon as no more bytes could change it") {
    open({route("P", "short"), route("PRI * HTTP", "long")});
    CHECK(send("PU") == chosen("short"));
}

TEST_CASE_FIXTURE(SwitchFixture, "if no byte could change the choice, it waits for none") {
    open({route("", "only")});
    CHECK(events.take() == Lines{"only channelActive", "Z channelActive"});
}

TEST_CASE_FIXTURE(SwitchFixture, "a silent client gets the empty prefix's route, and no read") {
    open({route("GET ", "http"), route("", "greeter")});
    embedded->advanceTimeBy(4s);
    CHECK(events.take().empty());
    embedded->advanceTimeBy(1s);
    CHECK(events.take() == Lines{"greeter channelActive", "Z channelActive"});
}

TEST_CASE_FIXTURE(SwitchFixture,
                  "bytes buy no more time, and those passed on late are a whole pass") {
    open({route("P", "short"), route("PRI", "long")});
    embedded->advanceTimeBy(4s);
    send("PR");
    embedded->advanceTimeBy(1s);
    CHECK_MESSAGE(events.take() == chosen("short"), "a handler flushes in channelReadComplete");
    CHECK(got == "PR");
}

TEST_CASE_FIXTURE(SwitchFixture, "once it has chosen, its patience means nothing") {
    open({route("a", "first"), route("", "other")});
    send("a");
    embedded->advanceTimeBy(1h);
    CHECK(events.take().empty());
    embedded->finish();
    CHECK(events.take() == Lines{"Z channelInactive"});
}

TEST_CASE_FIXTURE(SwitchFixture,
                  "a client with no route is an exception and a close, and never active") {
    open({route("GET ", "http"),
          {"boom", []() -> std::shared_ptr<ChannelHandler> { throw Boom{}; }}});
    SUBCASE("an unknown beginning, with more behind it") {
        embedded->writeInbound(bytesOf("GO"), bytesOf("GET "));
        CHECK(events.take() == Lines{"Z exceptionCaught runtime_error"});
    }
    SUBCASE("half a prefix, and then silence") {
        send("GE");
        embedded->advanceTimeBy(5s);
        CHECK(events.take() == Lines{"Z exceptionCaught runtime_error"});
    }
    SUBCASE("a maker that throws") {
        CHECK(send("boom") == Lines{"Z exceptionCaught Boom"});
    }
    CHECK_FALSE(embedded->channel().isOpen());
}

TEST_CASE_FIXTURE(SwitchFixture, "a client that leaves before the choice is never heard of") {
    open({route("GET ", "http"), route("", "other")});
    send("GE");
    embedded->peerEndsStream();
    embedded->advanceTimeBy(1h);
    CHECK(events.take().empty());
}

TEST_CASE_FIXTURE(SwitchFixture,
                  "a channel that is closed just as the patience runs out gets no route") {
    embedded.emplace(std::make_shared<ChannelInitializer>([this](Channel& channel) {
        channel.eventLoop().schedule([&channel] { channel.close(); }, 5s);
        channel.pipeline().addLast<ProtocolSwitch>(std::vector{route("a", "A"), route("", "other")},
                                                   5s);
    }));
    embedded->advanceTimeBy(5s);
    CHECK(events.take().empty());
}

TEST_CASE_FIXTURE(SwitchFixture,
                  "a handler that closes when it hears channelActive gets no bytes") {
    struct Unwelcoming final : Probe {
        using Probe::Probe;
        void channelActive(ChannelHandlerContext& ctx) override { ctx.close(); }
    };
    open({{"a", [this] { return std::make_shared<Unwelcoming>(events, "A", "channelRead"); }}});
    CHECK(std::ranges::count(send("a"), "A channelRead \"a\"") == 0);
    CHECK_FALSE(embedded->channel().isOpen());
}

TEST_CASE_FIXTURE(SwitchFixture, "with autoRead off it asks for what it needs, and for no more") {
    embedded.emplace(std::make_shared<ChannelInitializer>([this](Channel& channel) {
        channel.setAutoRead(false);
        channel.pipeline().addLast<ProtocolSwitch>(std::vector{route("abc", "A")}, 5s);
    }));
    embedded->peerSends(bytesOf("a"), bytesOf("b"), bytesOf("c"), bytesOf("d"));
    CHECK(got == "abc");
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
