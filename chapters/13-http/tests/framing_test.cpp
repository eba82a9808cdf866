#include "http_fixture.hpp"

namespace eddy::testing {
namespace {

/// What `ask` returns, or the status that it throws.
std::string answerOf(const std::function<std::string()>& ask) {
    try {
        return ask();
    } catch (const HttpException& why) {
        return "!" + std::to_string(why.status());
    }
}

std::string framingOf(const HttpHeaders& headers, HttpVersion version = HttpVersion::Http11) {
    return answerOf([&]() -> std::string {
        const std::optional<HttpFraming> framing = statedFraming(headers, version);
        if (!framing) {
            return "silent";
        }
        const std::string length = std::to_string(framing->length);
        return (framing->kind == HttpFraming::Kind::Chunked ? "chunked " : "length ") + length;
    });
}

std::string sizeOfChunk(std::string_view line) {
    return answerOf([line] { return std::to_string(chunkSizeIn(line)); });
}

constexpr const char* kLength = "Content-Length";
constexpr const char* kCoding = "Transfer-Encoding";

TEST_SUITE_BEGIN("framing");

TEST_CASE("headers state a length, or chunks, or nothing") {
    CHECK(framingOf({{"Host", "h"}}) == "silent");
    CHECK(framingOf({{"content-length", "0"}}) == "length 0");
    CHECK(framingOf({{kLength, "010"}}, HttpVersion::Http10) == "length 10");
    CHECK(framingOf({{kLength, "9223372036854775807"}}) == "length 9223372036854775807");
    CHECK(framingOf({{"TRANSFER-ENCODING", "Chunked"}}) == "chunked 0");
}

TEST_CASE("a length that could be read in two ways is refused") {
    for (const char* length : {"", "+5", "-0", "0x5", "5 5", "5, 5", "5,", "5.0", "1e3", "five",
                               "9223372036854775808", "18446744073709551621"}) {
        CAPTURE(std::string{length});
        CHECK(framingOf({{kLength, length}}) == "!400");
    }
    CHECK(framingOf({{kLength, "5"}, {kLength, "6"}}) == "!400");
    CHECK(framingOf({{kLength, "5"}, {"Host", "h"}, {"content-length", "5"}}) == "!400");
}

TEST_CASE("a coding is refused beside a length, and in HTTP/1.0") {
    CHECK(framingOf({{kLength, "0"}, {kCoding, "chunked"}}) == "!400");
    CHECK(framingOf({{kCoding, "gzip, chunked"}, {kLength, "5"}}) == "!400");
    CHECK(framingOf({{kCoding, "identity"}, {kLength, "5"}}) == "!400");
    CHECK(framingOf({{kCoding, "chunked"}}, HttpVersion::Http10) == "!400");
}

TEST_CASE("the only coding is one chunked") {
    for (const char* coding : {"", "gzip", "xchunked", "chunked, gzip", "chunked,", "chunked;a"}) {
        CAPTURE(std::string{coding});
        CHECK(framingOf({{kCoding, coding}}) == "!400");
    }
    CHECK(framingOf({{kCoding, "chunked"}, {kCoding, "gzip"}}) == "!400");
    CHECK(framingOf({{kCoding, "gzip , chunked"}}) == "!501");
    CHECK(framingOf({{kCoding, "gzip"}, {kCoding, "chunked"}}) == "!501");
    CHECK(framingOf({{kCoding, "chunked"}, {kCoding, "chunked"}}) == "!501");
}

TEST_CASE("a chunk's size is hexadecimal, and nothing else") {
    CHECK(sizeOfChunk("0") == "0");
    CHECK(sizeOfChunk("1aF") == "431");
    CHECK(sizeOfChunk("000000000000000000010") == "16");
    for (const char* line : {"", " 5", "5 ", "+5", "-5", "0x5", "5g", "5 5", "5,5", "5\r", ";a",
                             "8000000000000000", "10000000000000005"}) {
        CAPTURE(std::string{line});
        CHECK(sizeOfChunk(line) == "!400");
    }
}

TEST_CASE("a chunk's extensions are checked, and then ignored") {
    for (const char* line :
         {"5;a", "5;a=b;c", "5 ;\ta = b ; c", R"(5;a="b;c \" d";e)", "5;a=\"\"", R"(5;a="\\")"}) {
        CAPTURE(std::string{line});
        CHECK(sizeOfChunk(line) == "5");
    }
    for (const char* line :
         {"5;", "5;a;", "5;=b", "5;a=", "5;a b", "5;a=b c", "5;a ", "5;a=b=c", "5;\"a\"", "5;a=\"b",
          R"(5;a="b\")", R"(5;a="b\)", "5;a=\"b\"c", "5;a=\"\r\""}) {
        CAPTURE(std::string{line});
        CHECK(sizeOfChunk(line) == "!400");
    }
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
