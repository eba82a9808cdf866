#include "decoding.hpp"

namespace eddy::testing {
namespace {

using namespace std::string_literals;

Decoding lines(std::size_t maximum, LineOptions options = {}) {
    return Decoding{std::make_shared<LineBasedFrameDecoder>(maximum, options)};
}

Decoding lengths(std::size_t maximum, const LengthField& field) {
    return Decoding{std::make_shared<LengthFieldBasedFrameDecoder>(maximum, field)};
}

TEST_SUITE_BEGIN("line-ends");

TEST_CASE("a line ends in LF or CRLF, and may be empty") {
    CHECK(lines(8).feed({"a\nb\r\n\n\r\nc\rd\n"}) == Lines{"a", "b", "", "", "c\rd"});
}

TEST_CASE("a line of exactly the maximum survives a CRLF that is split") {
    CHECK_MESSAGE(lines(4).feed({"four\r", "\n"}) == Lines{"four"},
                  "a last CR may be the first half of a CRLF");
    CHECK(lines(4).feed({"fives\r", "\n"}) == Lines{kTooLong});
}

TEST_SUITE_END();

TEST_SUITE_BEGIN("delimited");

TEST_CASE("a line's ending is stripped unless it is wanted") {
    CHECK(lines(8).feed({"a\r\nb"}) == Lines{"a"});
    CHECK(lines(8, {.stripDelimiter = false}).feed({"a\r\nb\n"}) == Lines{"a\r\n", "b\n"});
}

TEST_CASE("a long line gives one error, at its end or at once, and the next line is fine") {
    Decoding late = lines(4);
    CHECK(late.feed({"four\n", "toolo", "ng"}) == Lines{"four"});
    CHECK(late.feed({"!\nok\n"}) == Lines{kTooLong, "ok"});

    Decoding fast = lines(4, {.failFast = true});
    CHECK(fast.feed({"toolo"}) == Lines{kTooLong});
    CHECK(fast.feed({"ng", "!\nok\n"}) == Lines{"ok"});
}

TEST_CASE("a line that comes a byte at a time is searched once, and a long one is not kept") {
    struct Counting final : LineBasedFrameDecoder {
        using LineBasedFrameDecoder::LineBasedFrameDecoder;
        Match findDelimiter(std::string_view bytes, std::size_t from) const override {
            searched += bytes.size() - from;
            mostKept = std::max(mostKept, bytes.size());
            return LineBasedFrameDecoder::findDelimiter(bytes, from);
        }
        mutable std::size_t searched = 0;
        mutable std::size_t mostKept = 0;
    };
    const auto decoder = std::make_shared<Counting>(1000);
    Decoding decoding{decoder};
    decoding.feed(Lines(3000, "x"));
    CHECK_MESSAGE(decoder->searched <= 2 * 3000, "the search must resume where it stopped");
    CHECK(decoder->mostKept == 1001);
}

TEST_SUITE_END();

TEST_CASE("the delimiter that gives the shortest frame wins") {
    Decoding decoding{std::make_shared<DelimiterBasedFrameDecoder>(8, Lines{"<>", ";"})};
    CHECK(decoding.feed({"a;b<>c<", ">"}) == Lines{"a", "b", "c"});
}

TEST_SUITE_BEGIN("length-field");

TEST_CASE("a frame comes out when its last byte has come") {
    Decoding decoding = lengths(16, {.width = 2, .strip = 2});
    CHECK(decoding.feed({"\0"s, "\3", "ab"}).empty());
    CHECK(decoding.feed({"c\0\0\0\1d"s}) == Lines{"abc", "", "d"});
}

TEST_CASE("the field's offset, order and adjustment all count") {
    const LengthField field{
        .offset = 1, .width = 3, .adjustment = -4, .order = std::endian::little};
    CHECK(lengths(16, field).feed({"T\6\0\0hiT"s}) == Lines{"T\6\0\0hi"s});
}

TEST_CASE("a frame over the maximum is refused at its header, and skipped as it comes") {
    Decoding decoding = lengths(4, {.width = 1, .strip = 1});
    CHECK(decoding.feed({"\3max"}) == Lines{"max"});
    CHECK_MESSAGE(decoding.feed({"\4"}) == Lines{kTooLong},
                  "do not wait for a frame that is too long");
    CHECK(decoding.feed({"lo", "ng\2ok"}) == Lines{"ok"});
}

TEST_CASE("a length that cannot be right is corrupt, and does not overflow") {
    const Lines corrupt{"!CorruptedFrameException"};
    CHECK(lengths(16, {.width = 8}).feed({std::string(8, '\xff')}) == corrupt);
    CHECK(lengths(16, {.width = 1, .adjustment = -2}).feed({"\1"}) == corrupt);
    CHECK(lengths(16, {.width = 1, .strip = 3}).feed({"\1x"}) == corrupt);
    CHECK(lengths(16, {.width = 8, .adjustment = 100}).feed({"\x7f" + std::string(7, '\xff')}) ==
          Lines{kTooLong});
}

TEST_SUITE_END();

TEST_CASE("a decoder needs a maximum that makes sense") {
    CHECK_THROWS_AS(LineBasedFrameDecoder{0}, std::invalid_argument);
    CHECK_THROWS_AS(lengths(3, {.width = 4}), std::invalid_argument);
    CHECK_THROWS_AS(lengths(16, {.width = 5}), std::invalid_argument);
}

}  // namespace
}  // namespace eddy::testing
