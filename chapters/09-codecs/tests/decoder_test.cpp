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

struct DecoderFixture : Decoding {
    DecoderFixture() : Decoding{std::make_shared<TwoBytes>()} {}
};

TEST_SUITE_BEGIN("cumulate");

TEST_CASE_FIXTURE(DecoderFixture, "a frame that is split over reads comes out whole") {
    CHECK(feed({"a"}).empty());
    CHECK(feed({"bc", "d"}) == Lines{"ab", "cd"});
}

TEST_CASE_FIXTURE(DecoderFixture, "every frame of one read comes out at once") {
    CHECK_MESSAGE(feed({"aabbccd"}) == (Lines{"aa", "bb", "cc"}), "decode until it takes nothing");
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

TEST_SUITE_END();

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

}  // namespace
}  // namespace eddy::testing
