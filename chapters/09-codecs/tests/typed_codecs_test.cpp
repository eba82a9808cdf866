#include "probe.hpp"

namespace eddy::testing {
namespace {

TEST_CASE("the prepender writes the length, in its width and order, and then the body") {
    EmbeddedChannel channel{std::make_shared<LengthFieldPrepender>(3, 3, std::endian::little)};
    channel.writeOutbound(bytesOf("hi"));
    CHECK(channel.readOutbound<ByteBuf>().value().toString() == std::string{"\5\0\0hi", 5});
}

TEST_CASE("a length that does not fit its field fails that write") {
    EmbeddedChannel channel{std::make_shared<LengthFieldPrepender>(1, -1)};
    CHECK(channel.writeOutbound(bytesOf(pattern(256))));
    CHECK_THROWS_AS(channel.writeOutbound(bytesOf(pattern(257))), EncoderException);
    CHECK_THROWS_AS(channel.writeOutbound(bytesOf("")), EncoderException);
    CHECK(EmbeddedChannel{std::make_shared<LengthFieldPrepender>(8)}.writeOutbound(bytesOf("x")));
}

TEST_CASE("typed handlers take their own type, and pass every other on") {
    EmbeddedChannel channel{std::make_shared<StringDecoder>(), std::make_shared<StringEncoder>()};
    channel.writeInbound(bytesOf("in"), 1);
    CHECK(channel.readInbound<std::string>() == "in");
    CHECK(channel.readInbound<int>() == 1);
    channel.writeOutbound(std::string{"out"}, 2);
    CHECK(channel.readOutbound<ByteBuf>()->toString() == "out");
    CHECK(channel.readOutbound<int>() == 2);
}

TEST_CASE("what a message decoder has made is passed on before its error") {
    struct Halving final : MessageToMessageDecoder<int> {
        void decode(ChannelHandlerContext& /*ctx*/, int&& value,
                    std::vector<Message>& out) override {
            out.emplace_back(value / 2);
            throw Boom{};
        }
    };
    EmbeddedChannel channel{std::make_shared<Halving>()};
    CHECK(errorFrom([&] { channel.writeInbound(8); }) ==
          "DecoderException: Halving#0 threw Boom: boom");
    CHECK(channel.readInbound<int>() == 4);
}

TEST_CASE("a message encoder may make several messages, but not none") {
    struct Repeating final : MessageToMessageEncoder<unsigned> {
        void encode(ChannelHandlerContext& /*ctx*/, unsigned&& times,
                    std::vector<Message>& out) override {
            std::generate_n(std::back_inserter(out), times, [] { return 'x'; });
        }
    };
    EmbeddedChannel channel{std::make_shared<Repeating>()};
    CHECK(channel.channel().writeAndFlush(2U, channel.channel().newPromise()).isSuccess());
    CHECK(channel.readOutbound<char>() == 'x');
    CHECK(channel.readOutbound<char>() == 'x');
    CHECK_THROWS_AS(channel.writeOutbound(0U), EncoderException);
}

}  // namespace
}  // namespace eddy::testing
