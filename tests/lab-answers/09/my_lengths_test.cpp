#include "decoding.hpp"

namespace eddy::testing {
namespace {

using namespace std::string_literals;  // "\0"s keeps its zero byte

struct MyLengthsFixture {
    /// A new decoder. Its `feed({"one read", "another"})` returns the frames that came out, and a
    /// line such as "!CorruptedFrameException" for each error.
    static Decoding decoder(std::size_t maximum, const LengthField& field) {
        return Decoding{std::make_shared<LengthFieldBasedFrameDecoder>(maximum, field)};
    }
};

// lab: begin tests
TEST_CASE_FIXTURE(MyLengthsFixture, "every part of the field counts, a byte at a time") {
    const LengthField field{
        .offset = 1, .width = 2, .adjustment = -3, .strip = 1, .order = std::endian::little};
    CHECK(decoder(5, field).feed({"T", "\5", "\0"s, "h", "i"}) == Lines{"\5\0hi"s});
}

TEST_CASE_FIXTURE(MyLengthsFixture, "a length is unsigned, and may be zero") {
    const std::string body(200, 'x');
    CHECK(decoder(300, {.width = 1, .strip = 1}).feed({"\xc8" + body, "\0"s}) == Lines{body, ""});
}

TEST_CASE_FIXTURE(MyLengthsFixture,
                  "a long frame is one error, early or late, and the next is fine") {
    Decoding fast = decoder(4, {.width = 1, .strip = 1});
    CHECK(fast.feed({"\4"}) == Lines{kTooLong});
    CHECK(fast.feed({"lo", "ng\2ok"}) == Lines{"ok"});
    Decoding late = decoder(4, {.width = 1, .strip = 1, .failFast = false});
    CHECK(late.feed({"\4lo"}).empty());
    CHECK(late.feed({"ng\4long"}) == Lines{kTooLong, kTooLong});
}

TEST_CASE_FIXTURE(MyLengthsFixture,
                  "a length that cannot be right is skipped, and never wraps round") {
    const std::string corrupt = "!CorruptedFrameException";
    CHECK(decoder(9, {.width = 1, .adjustment = -2}).feed({"\1\3x"}) == Lines{corrupt, "\3x"});
    CHECK(decoder(9, {.width = 1, .strip = 3}).feed({"\1x\3yyz"}) == Lines{corrupt, "z"});
    CHECK(decoder(99, {.width = 8}).feed({"\0\0\0\1\0\0\0\1x"s}) == Lines{kTooLong});
}
// lab: end tests

}  // namespace
}  // namespace eddy::testing
