// What one would write first, each beside the input that breaks it. The lesson quotes both.

#include "decoding.hpp"

namespace eddy::testing::plain {
namespace {

struct SplitAll final : ChannelHandler {
    void channelRead(ChannelHandlerContext& ctx, Message&& message) override {
        kept += message.as<ByteBuf>().view();
        for (std::size_t end = 0; (end = kept.find('\n')) != std::string::npos;) {
            ctx.fireChannelRead(bytesOf(kept.substr(0, end)));
            kept.erase(0, end + 1);
        }
    }

    std::string kept;
};

TEST_CASE("a plain decoder goes on cutting after it has been removed, and keeps the rest") {
    const auto decoder = std::make_shared<SplitAll>();
    Decoding decoding{decoder};
    decoding.afterFrame = [&](ChannelHandlerContext& ctx) {
        if (decoding.output.back() == "BINARY") {
            ctx.pipeline().remove(*decoder);
        }
    };
    CHECK(decoding.feed({"BINARY\nab\ncd"}) == Lines{"BINARY", "ab"});  // not "ab\ncd"
}

struct PlainLines final : ByteToMessageDecoder {
    void decode(ChannelHandlerContext& /*ctx*/, ByteBuf& in, std::vector<Message>& out) override {
        const std::size_t end = in.view().find('\n');
        if (end != std::string_view::npos) {
            out.emplace_back(in.readBytes(end));
            in.skipBytes(1);
        } else if (in.readableBytes() > 8) {
            in.skipBytes(in.readableBytes());
            throw TooLongFrameException{8};
        }
    }
};

TEST_CASE("a plain line decoder takes the tail of a long line for a line") {
    Decoding decoding{std::make_shared<PlainLines>()};
    CHECK(decoding.feed({"SAY never type ", "QUIT\n"}) == Lines{kTooLong, "QUIT"});
    CHECK(decoding.feed({"SAY never type QUIT\n"}) == Lines{"SAY never type QUIT"});
}

struct PlainLengths final : ByteToMessageDecoder {
    void decode(ChannelHandlerContext& /*ctx*/, ByteBuf& in, std::vector<Message>& out) override {
        const std::size_t length = in.readU8();
        if (in.readableBytes() >= length) {
            out.emplace_back(in.readBytes(length));
        }
    }
};

TEST_CASE("a plain length decoder loses its place when a body comes late") {
    Decoding decoding{std::make_shared<PlainLengths>()};
    CHECK(decoding.feed({"\5hello"}) == Lines{"hello"});
    CHECK(decoding.feed({"\5he", "llo"}).empty());
}

struct HeaderThenBody final : ChannelHandler {
    void write(ChannelHandlerContext& ctx, Message&& body, const ChannelPromise& promise) override {
        ctx.write(std::string{"header "}, ctx.newPromise());
        ctx.write(std::move(body), promise);
    }
};

struct RefusesStrings final : MessageToByteEncoder<std::string> {
    void encode(ChannelHandlerContext& /*ctx*/, const std::string& /*text*/,
                ByteBuf& /*out*/) override {
        throw Boom{};
    }
};

TEST_CASE("a plain encoder of two parts reports success when the first is lost") {
    EmbeddedChannel embedded{std::make_shared<RefusesStrings>(),
                             std::make_shared<HeaderThenBody>()};
    Channel& channel = embedded.channel();
    const ChannelFuture written = channel.writeAndFlush(bytesOf("body"), channel.newPromise());
    CHECK(written.isSuccess());
    CHECK(sentBy(embedded) == "body");
}

}  // namespace
}  // namespace eddy::testing::plain
