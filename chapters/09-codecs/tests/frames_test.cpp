#include "decoding.hpp"

namespace eddy::testing {
namespace {

Decoding lines(std::size_t maximum, LineOptions options = {}) {
    return Decoding{std::make_shared<LineBasedFrameDecoder>(maximum, options)};
}

TEST_SUITE_BEGIN("delimited");

TEST_CASE("a line ends in LF or CRLF, and may be empty") {
    CHECK(lines(8).feed({"a\nb\r\n\n\r\nc\rd\n"}) == Lines{"a", "b", "", "", "c\rd"});
}

TEST_CASE("a line of exactly the maximum survives a CRLF that is split") {
    CHECK_MESSAGE(lines(4).feed({"four\r", "\n"}) == Lines{"four"},
                  "a last CR may be the first half of a CRLF");
    CHECK(lines(4).feed({"fives\r", "\n"}) == Lines{kTooLong});
}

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
    CHECK(decoder->mostKept <= 1002);
    CHECK(decoding.feed({"\nok\n"}) == Lines{kTooLong, "ok"});
}

TEST_CASE("the search for a line's end starts where it is told to") {
    struct Opened final : LineBasedFrameDecoder {
        using LineBasedFrameDecoder::findDelimiter;
        using LineBasedFrameDecoder::LineBasedFrameDecoder;
    };
    CHECK(Opened{8}.findDelimiter("\nabc\n", 2).position == 4);
}

TEST_CASE("the delimiter that gives the shortest frame wins") {
    Decoding decoding{std::make_shared<DelimiterBasedFrameDecoder>(8, Lines{"<>", ";"})};
    CHECK(decoding.feed({"a;b<>c<", ">"}) == Lines{"a", "b", "c"});
}

TEST_CASE("a search for one line does not start where the last line's stopped") {
    CHECK(lines(8).feed({"abcdef", "\na\nb\n"}) == Lines{"abcdef", "a", "b"});
    CHECK(lines(8).feed({"abcdef", "ghijkl", "\na\n"}) == Lines{kTooLong, "a"});
}

TEST_CASE("a long frame ends at a delimiter that is split over reads") {
    Decoding decoding{std::make_shared<DelimiterBasedFrameDecoder>(2, "<->")};
    CHECK(decoding.feed({"toolong<", "-", ">ok<->"}) == Lines{kTooLong, "ok"});
}

TEST_CASE("a maximum of nothing is refused") {
    CHECK_THROWS_AS(LineBasedFrameDecoder{0}, std::invalid_argument);
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
