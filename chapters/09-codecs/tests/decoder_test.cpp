#include <numeric>

#include "decoding.hpp"

namespace eddy::testing {
namespace {

/// Frames of two bytes. "!!" is bad input, and at "rm" it removes itself.
class TwoBytes final : public ByteToMessageDecoder {
    void decode(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) override {
        if (in.readableBytes() < 2) {
            return;
        }
        ByteBuf frame = in.readBytes(2);
        if (frame.view() == "!!") {
            throw Boom{};
        }
        if (frame.view() == "rm") {
            ctx.pipeline().remove(*this);
        }
        out.emplace_back(std::move(frame));
    }
};

/// Decodes as it is told to.
struct Scripted final : ByteToMessageDecoder {
    using Step = std::function<void(ChannelHandlerContext&, ByteBuf&, std::vector<Message>&)>;

    explicit Scripted(
        Step step, Step last = [](auto&, auto&, auto&) {})
        : onDecode{std::move(step)}, onLast{std::move(last)} {}

    void decode(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) override {
        onDecode(ctx, in, out);
    }
    void decodeLast(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) override {
        onLast(ctx, in, out);
    }

    Step onDecode;
    Step onLast;
};

struct DecoderFixture : Decoding {
    DecoderFixture() : Decoding{std::make_shared<TwoBytes>()} {}
};

TEST_SUITE_BEGIN("cumulate");

TEST_CASE_FIXTURE(DecoderFixture, "a frame that is split over reads comes out whole") {
    CHECK(feed({"a"}).empty());
    CHECK(feed({"bc", "d"}) == Lines{"ab", "cd"});
}

TEST_CASE_FIXTURE(DecoderFixture, "every frame of one read comes out at once") {
    CHECK_MESSAGE(feed({"aabbccd"}) == (Lines{"aa", "bb", "cc"}),
                  "a frame that has come must not wait for another read");
}

TEST_CASE_FIXTURE(DecoderFixture, "good frames behind a bad one do not wait for more input") {
    CHECK(feed({"aa!!bb"}) == Lines{"aa", "!DecoderException", "bb"});
}

TEST_CASE_FIXTURE(DecoderFixture, "a decoder that removes itself passes the rest on, in order") {
    CHECK(feed({"aarmrest", "more"}) == Lines{"aa", "rm", "rest", "more"});
}

TEST_CASE_FIXTURE(DecoderFixture, "a later handler that feeds the decoder again upsets nothing") {
    bool fed = false;
    afterFrame = [&fed](ChannelHandlerContext& ctx) {
        if (!std::exchange(fed, true)) {
            ctx.pipeline().fireChannelRead(bytesOf("cc"));
        }
    };
    CHECK(feed({"aabb"}) == Lines{"aa", "bb", "cc"});
}

TEST_CASE_FIXTURE(DecoderFixture,
                  "a later handler that feeds it and then removes it loses no byte") {
    afterFrame = [this](ChannelHandlerContext& ctx) {
        if (output.size() == 1) {
            ctx.pipeline().fireChannelRead(bytesOf("x"));
            ctx.pipeline().remove("TwoBytes#0");
        }
    };
    const Lines pieces = feed({"aabb"});
    CHECK(std::accumulate(pieces.begin(), pieces.end(), std::string{}) == "aabbx");
}

TEST_CASE_FIXTURE(DecoderFixture,
                  "an end of the input that is told in the middle of a step costs no frame") {
    afterFrame = [this](ChannelHandlerContext& ctx) {
        if (output.size() == 1) {
            ctx.pipeline().fireUserEventTriggered(ChannelInputShutdownEvent{});
            CHECK_MESSAGE(output.size() == 1, "steps never nest");
        }
    };
    CHECK(feed({"aabbcc"}) == Lines{"aa", "bb", "cc"});
}

TEST_CASE_FIXTURE(DecoderFixture, "a close on the first of three frames repeats none of them") {
    afterFrame = [](ChannelHandlerContext& ctx) { ctx.close(); };
    CHECK(feed({"aabbcc"}) == Lines{"aa", "bb", "cc"});
    CHECK(finish().empty());
}

TEST_CASE_FIXTURE(DecoderFixture, "with autoRead off, a read that made no frame asks for another") {
    channel.channel().setAutoRead(false);
    const Transport& transport = channel.channel().unsafe();
    feed({"a"});
    CHECK(transport.isReading());
    feed({"a"});
    CHECK_FALSE(transport.isReading());
}

TEST_CASE_FIXTURE(DecoderFixture, "with autoRead off, a frame and a half ask for nothing") {
    channel.channel().setAutoRead(false);
    CHECK(feed({"aab"}) == Lines{"aa"});
    CHECK_FALSE(channel.isReading());
}

TEST_CASE("what a decoder throws after it has removed itself goes to the next handler") {
    struct Leaver final : ByteToMessageDecoder {
        void decode(ChannelHandlerContext& ctx, ByteBuf& in,
                    std::vector<Message>& /*out*/) override {
            in.skipBytes(in.readableBytes());
            ctx.pipeline().remove(*this);
            throw Boom{};
        }
        void exceptionCaught(ChannelHandlerContext& /*ctx*/,
                             const std::exception_ptr& /*cause*/) override {
            FAIL_CHECK("a callback came after handlerRemoved");
        }
    };
    EmbeddedChannel embedded{std::make_shared<Leaver>()};
    CHECK_THROWS_AS(embedded.writeInbound(bytesOf("?")), DecoderException);
}

TEST_CASE("what a step made before it threw comes first, and the error is the decoder's own") {
    struct Proud final : ByteToMessageDecoder {
        void decode(ChannelHandlerContext& /*ctx*/, ByteBuf& in,
                    std::vector<Message>& out) override {
            out.emplace_back(in.readBytes(1));
            throw Boom{};
        }
        void exceptionCaught(ChannelHandlerContext& ctx, const std::exception_ptr& cause) override {
            ctx.fireChannelRead(bytesOf(kindOf(cause)));
        }
    };
    CHECK(Decoding{std::make_shared<Proud>()}.feed({"a"}) == Lines{"a", "DecoderException"});
}

TEST_CASE("a step that takes bytes and makes nothing is followed by another") {
    const auto skipSpaces = [](auto&, ByteBuf& in, std::vector<Message>& out) {
        if (ByteBuf byte = in.readBytes(1); byte.view() != " ") {
            out.emplace_back(std::move(byte));
        }
    };
    CHECK(Decoding{std::make_shared<Scripted>(skipSpaces)}.feed({"  a b"}) == Lines{"a", "b"});
}

TEST_CASE("a step that takes nothing is the last, though it throws or makes a message") {
    const auto inventive = [](auto&, auto&, std::vector<Message>& out) {
        out.emplace_back(bytesOf("x"));
    };
    CHECK(Decoding{std::make_shared<Scripted>(inventive)}.feed({"a"}) ==
          Lines{"x", "!DecoderException"});
    const auto stuck = [](auto&, auto&, auto&) { throw Boom{}; };
    CHECK(Decoding{std::make_shared<Scripted>(stuck)}.feed({"a"}) == Lines{"!DecoderException"});
}

TEST_CASE("a read is not copied if nothing is kept, and no memory is held afterwards") {
    struct Counting final : ByteBufAllocator {
        char* allocate(std::size_t size) override {
            ++alive;
            return new char[size];
        }
        void deallocate(char* memory, std::size_t /*size*/) noexcept override {
            --alive;
            delete[] memory;
        }
        int alive = 0;
    } allocator;
    ByteBuf read = ByteBuf::copyOf("ab", allocator);
    const void* memory = read.view().data();
    EmbeddedChannel channel{std::make_shared<Scripted>([memory](auto&, ByteBuf& in, auto&) {
        CHECK(static_cast<const void*>(in.view().data()) == memory);
        in.skipBytes(2);
    })};
    channel.writeInbound(std::move(read));
    CHECK(allocator.alive == 0);
}

TEST_CASE_FIXTURE(DecoderFixture,
                  "a later handler that removes it gets the rest, behind the step's messages") {
    const auto pairs = [](auto&, ByteBuf& in, std::vector<Message>& out) {
        out.emplace_back(in.readBytes(1));
        out.emplace_back(in.readBytes(1));
    };
    channel.pipeline().replace("TwoBytes#0", "pairs", std::make_shared<Scripted>(pairs));
    afterFrame = [this](ChannelHandlerContext& ctx) {
        if (output.size() == 1) {
            ctx.pipeline().remove("pairs");
        }
    };
    CHECK(feed({"abrest"}) == Lines{"a", "b", "rest"});
}

TEST_CASE_FIXTURE(ProbeFixture, "what it had kept when it is removed is a pass of its own") {
    EmbeddedChannel channel{std::make_shared<TwoBytes>(),
                            probe("P", "channelRead channelReadComplete")};
    channel.writeInbound(bytesOf("a"), 7);
    CHECK(events.take() == Lines{"P channelRead int", "P channelReadComplete"});
    channel.pipeline().remove("TwoBytes#0");
    CHECK(events.take() == Lines{"P channelRead \"a\"", "P channelReadComplete"});
}

TEST_CASE_FIXTURE(ProbeFixture,
                  "decodeLast runs once, and its messages come before the news of the end") {
    const auto last = [](auto&, ByteBuf& in, std::vector<Message>& out) {
        out.emplace_back(bytesOf("<" + in.toString() + ">"));
    };
    EmbeddedChannel channel{
        std::make_shared<Scripted>([](auto&, auto&, auto&) {}, last),
        probe("P", "channelRead channelReadComplete userEventTriggered channelInactive")};
    Lines expected{"P channelRead \"<>\"", "P channelReadComplete", "P channelInactive"};
    SUBCASE("with nothing left, at a close") {}
    SUBCASE("with bytes left, at a half-closure") {
        channel.writeInbound(bytesOf("a"));
        events.take();
        channel.pipeline().fireUserEventTriggered(ChannelInputShutdownEvent{});
        expected.front() = "P channelRead \"<a>\"";
        expected.insert(expected.end() - 1, "P userEventTriggered ChannelInputShutdownEvent");
    }
    channel.finish();
    CHECK(events.take() == expected);
}

TEST_CASE("what decodeLast made before it threw is passed on too") {
    const auto last = [](auto&, auto&, std::vector<Message>& out) {
        out.emplace_back(bytesOf("made"));
        throw Boom{};
    };
    CHECK(Decoding{std::make_shared<Scripted>([](auto&, auto&, auto&) {}, last)}.finish() ==
          Lines{"made", "!DecoderException"});
}

TEST_CASE_FIXTURE(DecoderFixture, "a pass that brought it nothing asks for nothing") {
    channel.channel().setAutoRead(false);
    feed({"aa"});
    channel.pipeline().fireChannelReadComplete();
    CHECK_FALSE(channel.isReading());
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
