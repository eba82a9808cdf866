// What decoders make of their input.

#include "replay.hpp"

namespace eddy::testing {
namespace {

using namespace std::string_literals;

struct CodecReplay : Replay {
    /// Starts a case with a new channel, and feeds it `chunks`.
    EmbeddedChannel& feed(const std::string& label, NewHandler decoder, const Lines& chunks) {
        trace.add("test case " + label);
        const auto last = probe("P", "channelRead exceptionCaught channelInactive");
        last->swallowErrors();
        EmbeddedChannel& channel = channels.emplace_back(std::move(decoder), last);
        for (const std::string& chunk : chunks) {
            trace.add("test feed " + quote(chunk));
            channel.writeInbound(bytesOf(chunk));
        }
        return channel;
    }

    void close(EmbeddedChannel& channel) {
        trace.add("test close");
        channel.finish();
    }

    std::deque<EmbeddedChannel> channels;
};

/// Makes frames of two bytes.
class Pairs final : public ByteToMessageDecoder {
public:
    Pairs(Journal& trace, std::string mode) : trace_{&trace}, mode_{std::move(mode)} {}

private:
    void decode(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) override {
        trace_->add("D decode " + quote(in.view()));
        if (mode_ == "no-progress") {
            out.emplace_back(bytesOf("x"));
        } else if (in.readableBytes() >= 2) {
            out.emplace_back(in.readBytes(2));
        }
        if (mode_ == "removes-self") {
            ctx.pipeline().remove(*this);
        }
    }

    void decodeLast(ChannelHandlerContext& /*ctx*/, ByteBuf& in,
                    std::vector<Message>& out) override {
        trace_->add("D decodeLast " + quote(in.view()));
        if (in.isReadable()) {
            out.emplace_back(in.readBytes(in.readableBytes()));
        }
    }

    Journal* trace_;
    std::string mode_;
};

TEST_CASE_FIXTURE(CodecReplay, "17: a length field that is too long") {
    const auto decoder = [](std::int32_t adjustment, bool failFast) {
        return std::make_shared<LengthFieldBasedFrameDecoder>(
            8, LengthField{.width = 2, .adjustment = adjustment, .strip = 2, .failFast = failFast});
    };
    const Lines split{"\0\6limits"s, "\0\12wxyz"s, "wxy", "wxy\0\2ok"s, "\0\2hi"s};
    close(feed("fail-fast", decoder(0, true), split));
    close(feed("fail-late", decoder(0, false), split));
    close(feed("one-chunk", decoder(0, true), {"\0\2hi\0\7toolong\0\2ok"s, "\0\2go"s}));
    close(feed("corrupt", decoder(-2, true), {"\0\1"s, "\0\4ok"s}));
    CHECK(events() == expectation("17-length-field-too-long"));
}

TEST_CASE_FIXTURE(CodecReplay, "18: a line that is too long") {
    const auto lines = [](LineOptions options = {}) {
        return std::make_shared<LineBasedFrameDecoder>(4, options);
    };
    const auto delimited = [] { return std::make_shared<DelimiterBasedFrameDecoder>(4, ";"); };
    const Lines split{"four\r\n", "toolo", "ng", "!\nok\n"};
    close(feed("line-fail-late", lines(), split));
    close(feed("line-fail-fast", lines({.failFast = true}), split));
    close(feed("line-one-chunk", lines(), {"hi\n\ntoolong\nok\nend"}));
    close(feed("line-split-crlf", lines(), {"abc\r", "\n", "four\r", "\n"}));
    close(feed("delimiter-split", delimited(), {"toolo", "ng;ok;"}));
    close(feed("delimiter-one-chunk", delimited(), {"hi;toolong;ok;", "go;"}));
    CHECK(events() == expectation("18-line-too-long"));
}

TEST_CASE_FIXTURE(CodecReplay, "19: the rules of a decoder") {
    const auto play = [this](const std::string& mode, const Lines& chunks) -> EmbeddedChannel& {
        return feed(mode, std::make_shared<Pairs>(trace, mode), chunks);
    };
    close(play("plain", {"a", "bcdef", "g"}));
    EmbeddedChannel& channel = play("removed", {"abc"});
    trace.add("test remove D");
    channel.pipeline().remove("Pairs#0");
    close(channel);
    close(play("removes-self", {"abcde"}));
    play("no-progress", {"ab"});
    CHECK(events() == expectation("19-decoder-rules"));
}

}  // namespace
}  // namespace eddy::testing
