#include "decoding.hpp"

namespace eddy::testing {
namespace {

using namespace std::string_literals;

Decoding lengths(std::size_t maximum, const LengthField& field) {
    return Decoding{std::make_shared<LengthFieldBasedFrameDecoder>(maximum, field)};
}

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

TEST_CASE("a decoder needs a maximum that makes sense") {
    CHECK_THROWS_AS(lengths(3, {.width = 4}), std::invalid_argument);
    CHECK_THROWS_AS(lengths(16, {.width = 5}), std::invalid_argument);
}

}  // namespace
}  // namespace eddy::testing
