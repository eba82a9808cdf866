#include "byte_range.hpp"
#include "http_date.hpp"
#include "testing/test.hpp"

namespace eddy::testing {
namespace {

std::string partOfTen(std::string_view header) {
    const std::optional<ch13::ByteRange> range = ch13::rangeIn(header, 10);
    if (!range) {
        return "all";
    }
    return range->count == 0 ? "none"
                             : std::string{"0123456789"}.substr(range->offset, range->count);
}

TEST_CASE("a range includes both its ends, and is cut to the file") {
    CHECK(partOfTen("bytes=2-4") == "234");
    CHECK(partOfTen("Bytes=0-0") == "0");
    CHECK(partOfTen("bytes=7-") == "789");
    CHECK(partOfTen("bytes=8-9223372036854775807") == "89");
    CHECK(partOfTen("bytes=-2") == "89");
    CHECK(partOfTen("bytes=-11") == "0123456789");
    for (const char* header : {"bytes=10-", "bytes=10-12", "bytes=-0"}) {
        CHECK(partOfTen(header) == "none");
    }
    for (const char* header : {"bytes=4-2", "bytes=0-1,3-4", "bytes=-", "bytes=2", "bytes=a-b",
                               "bytes=1-x", "lines=1-2", ""}) {
        CHECK(partOfTen(header) == "all");
    }
}

// The dates are RFC 9110's examples.
TEST_CASE("a date is written in one form, and read in three") {
    constexpr std::time_t kTime = 784'111'777;
    CHECK(ch13::httpDate(kTime) == "Sun, 06 Nov 1994 08:49:37 GMT");
    CHECK(ch13::timeIn("Sun, 06 Nov 1994 08:49:37 GMT") == kTime);
    CHECK(ch13::timeIn("Sunday, 06-Nov-94 08:49:37 GMT") == kTime);
    CHECK(ch13::timeIn("Sun Nov  6 08:49:37 1994") == kTime);
    CHECK_FALSE(ch13::timeIn("Sun, 06 Nov 1994 08:49:37 GMT, and more"));
    CHECK_FALSE(ch13::timeIn("yesterday"));
}

}  // namespace
}  // namespace eddy::testing
