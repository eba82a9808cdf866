#include "demultiplexer.hpp"

#include "decoding.hpp"

namespace eddy::testing {
namespace {

using ch09::Demultiplexer;
using ch09::StreamMessage;

const std::string kCorrupt = "!CorruptedFrameException";

std::string number(std::uint64_t value) {
    std::string bytes;
    for (; value >= 128; value /= 128) {
        bytes += static_cast<char>(128 + (value % 128));
    }
    return bytes + static_cast<char>(value);
}

std::string header(std::uint64_t stream, bool isLast, std::uint64_t length) {
    return number((2 * stream) + (isLast ? 1 : 0)) + number(length);
}

std::string part(std::uint64_t stream, const std::string& payload) {
    return header(stream, false, payload.size()) + payload;
}
std::string last(std::uint64_t stream, const std::string& payload) {
    return header(stream, true, payload.size()) + payload;
}

/// Its output is such as "3:hello". Two streams may be open.
struct Streams : Decoding {
    struct AsText final : SimpleChannelInboundHandler<StreamMessage> {
        void channelRead0(ChannelHandlerContext& ctx, StreamMessage&& message) override {
            ctx.fireChannelRead(
                bytesOf(std::to_string(message.stream) + ":" + message.bytes.toString()));
        }
    };

    explicit Streams(std::size_t maximum = 8)
        : Decoding{std::make_shared<Demultiplexer>(maximum, 2)} {
        channel.pipeline().addAfter("Demultiplexer#0", "text", std::make_shared<AsText>());
    }
};

/// What `input` and then its end give. That must be the same however it is split.
Lines decoded(const std::string& input, std::size_t maximum = 8) {
    const auto inPiecesOf = [&](std::size_t size) {
        Streams streams{maximum};
        for (std::size_t at = 0; at < input.size(); at += size) {
            streams.channel.writeInbound(bytesOf(input.substr(at, size)));
        }
        return streams.finish();
    };
    Lines whole = inPiecesOf(input.size());
    for (const std::size_t size : {1U, 2U, 3U, 7U}) {
        INFO("in reads of ", size, " bytes");
        REQUIRE(inPiecesOf(size) == whole);
    }
    return whole;
}

TEST_SUITE_BEGIN("demultiplexer");

TEST_CASE("a message comes out with the last byte of its last frame, and may be empty") {
    Streams streams;
    CHECK(streams.feed({last(1, "one")}) == Lines{"1:one"});
    CHECK(streams.feed({last(0, "")}) == Lines{"0:"});
    CHECK(streams.feed({part(1, "a"), last(1, "")}) == Lines{"1:a"});
}

TEST_CASE("the frames of different streams may be mixed, and a stream may be used again") {
    CHECK(decoded(part(1, "a") + part(2, "x") + part(1, "") + last(2, "y") + last(1, "b") +
                  last(1, "c")) == Lines{"2:xy", "1:ab", "1:c"});
}

TEST_CASE("a number has from one to five bytes, the lowest first") {
    const std::string payload(300, 'p');
    CHECK(decoded("\x03\xac\x02" + payload, 300) == Lines{"1:" + payload});
    CHECK(decoded(last(0x7FFF'FFFF, "a") + last(64, "b")) == Lines{"2147483647:a", "64:b"});
}

TEST_CASE("a number that cannot fit is corrupt at its fifth byte") {
    CHECK(Streams{}.feed({number(std::uint64_t{1} << 32U)}) == Lines{kCorrupt});
    CHECK(Streams{}.feed({"\x03" + std::string(5, '\x80')}) == Lines{kCorrupt});
}

TEST_CASE("the maximum is for a whole message, and not for a frame or the connection") {
    CHECK(decoded(part(1, "1234") + part(2, "1234567") + last(1, "5678") + last(2, "89")) ==
          Lines{"1:12345678", kTooLong});
}

TEST_CASE("a long message is one error, as soon as a header shows it") {
    Streams streams;
    CHECK(streams.feed({part(1, "1234"), header(1, false, 5)}) == Lines{kTooLong});
    CHECK(streams.feed({"56789", part(1, "more than eight"), last(1, "x")}).empty());
    CHECK(Streams{}.feed({part(1, "12"), header(1, true, 0xFFFF'FFFF)}) == Lines{kTooLong});
}

TEST_CASE("a long message costs no other, not even the next of its stream") {
    CHECK(decoded(part(2, "a") + part(1, "too long a part") + last(2, "b") + last(1, last(3, "x")) +
                  last(1, "ok")) == Lines{kTooLong, "2:ab", "1:ok"});
}

TEST_CASE("the bytes of a long message are dropped as they come") {
    Streams streams;
    streams.feed({header(1, true, 1'000'000), std::string(5000, 'x')});
    streams.channel.pipeline().remove("Demultiplexer#0");
    CHECK_MESSAGE(streams.output.empty(), "a decoder that is removed passes on what it has kept");
}

TEST_CASE("a message that will never come out takes no memory") {
    Streams streams{16 * kMiB};
    const std::size_t before = heapInUse();
    const auto sendMebibytes = [&streams](int count) {
        for (int i = 0; i < count * 16; ++i) {
            streams.feed({part(1, std::string(64 * kKiB, 'x'))});
        }
    };
    sendMebibytes(12);
    SUBCASE("it grows too long") {
        sendMebibytes(16);
    }
    SUBCASE("the input turns out corrupt") {
        streams.feed({std::string(5, '\xff')});
    }
    CHECK(heapInUse() < before + (6 * kMiB));
}

TEST_CASE("only so many streams may be open, and a long message keeps its own open") {
    CHECK(decoded(part(1, "a") + part(2, "") + last(3, "c") + last(1, "") + part(4, "d") +
                  part(5, "e")) == Lines{"3:c", "1:a", kCorrupt});
    CHECK(decoded(part(1, "too long a part") + part(2, "b") + part(3, "c")) ==
          Lines{kTooLong, kCorrupt});
}

TEST_CASE("after corrupt input nothing is decoded, kept or reported") {
    CHECK(decoded(part(1, "a") + std::string(5, '\xff') + last(1, "b") + std::string(9, '\xff')) ==
          Lines{kCorrupt});
    Streams streams;
    streams.feed({std::string(5, '\xff'), std::string(5000, 'x')});
    streams.channel.pipeline().remove("Demultiplexer#0");
    CHECK(streams.output.empty());
}

TEST_CASE("input that ends anywhere but between messages is one error") {
    CHECK(decoded(last(1, "a") + "\x83") == Lines{"1:a", kCorrupt});
    CHECK(decoded(header(1, true, 2)) == Lines{kCorrupt});
    CHECK(decoded(part(1, "")) == Lines{kCorrupt});
    CHECK(decoded(part(1, "") + part(2, "b")) == Lines{kCorrupt});
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
