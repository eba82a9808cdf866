#include "http_fixture.hpp"

namespace eddy::testing {
namespace {

struct ResponseEncoding : HttpRig {
    ResponseEncoding() : HttpRig{std::make_shared<HttpResponseEncoder>()} {}
};

const std::string kRefused = "EncoderException";

TEST_CASE_FIXTURE(ResponseEncoding, "a whole response gets a length, and is one buffer if small") {
    write(FullHttpResponse{{.status = 404, .headers = {{"A", "b"}}}, bytesOf("no")});
    CHECK(embedded.readOutbound<ByteBuf>()->view() ==
          "HTTP/1.1 404 Not Found\r\nA: b\r\nContent-Length: 2\r\n\r\nno");
    write(FullHttpResponse{{.status = 299}});
    CHECK(sent() == "HTTP/1.1 299 \r\nContent-Length: 0\r\n\r\n");
}

TEST_CASE_FIXTURE(ResponseEncoding, "a large body is not copied") {
    ByteBuf body = bytesOf(pattern(100'000));
    const char* place = body.view().data();
    CHECK(write(FullHttpResponse{{}, std::move(body)}) == "success");
    embedded.readOutbound<ByteBuf>();
    CHECK((embedded.readOutbound<ByteBuf>()->view().data() == place));
}

TEST_CASE_FIXTURE(ResponseEncoding, "a response of unknown length is chunked") {
    write(HttpResponse{});
    write(HttpContent{bytesOf("0123456789a")});
    write(HttpContent{});
    write(bytesOf(pattern(5000)));
    write(LastHttpContent{{{"Sum", "7"}}});
    CHECK(sent() == "HTTP/1.1 200 OK\r\n" + kChunked + "\r\nb\r\n0123456789a\r\n1388\r\n" +
                        pattern(5000) + "\r\n0\r\nSum: 7\r\n\r\n");
    write(FullHttpResponse{{}, bytesOf("a"), {{"Sum", "1"}}});
    CHECK(sent() == "HTTP/1.1 200 OK\r\n" + kChunked + "\r\n1\r\na\r\n0\r\nSum: 1\r\n\r\n");
}

TEST_CASE_FIXTURE(ResponseEncoding, "a status that has no body sends none, and states no length") {
    write(FullHttpResponse{{.status = 204, .headers = {{"Content-Length", "1"}}}, bytesOf("a")});
    write(FullHttpResponse{{.status = 304}, bytesOf("a")});
    CHECK(sent() == "HTTP/1.1 204 No Content\r\n\r\nHTTP/1.1 304 Not Modified\r\n\r\n");
}

TEST_CASE_FIXTURE(ResponseEncoding, "a bad response sends nothing, and another may follow") {
    CHECK(write(FullHttpResponse{{.headers = {{"Content-Length", "1"}}}, bytesOf("ab")}) ==
          kRefused);
    CHECK(write(FullHttpResponse{{.headers = {{"Content-Length", "3"}}}, bytesOf("ab")}) ==
          kRefused);
    CHECK(write(HttpResponse{
              .headers = {{"Content-Length", "1"}, {"Transfer-Encoding", "chunked"}}}) == kRefused);
    CHECK(write(HttpResponse{.status = 42}) == kRefused);
    CHECK(write(bytesOf("HTTP/1.1 200 OK\r\n\r\n")) == kRefused);
    CHECK(write(LastHttpContent{}) == kRefused);
    CHECK(write(ByteBuf{}) == "success");
    CHECK(write(ok("a")) == "success");
    CHECK(sent() == okBytes("a"));
}

TEST_CASE_FIXTURE(ResponseEncoding, "a mistake inside a body resets the peer") {
    write(HttpResponse{.headers = {{"Content-Length", "2"}}});
    write(bytesOf("a"));
    SUBCASE("too much") {
        CHECK(write(bytesOf("bc")) == kRefused);
    }
    SUBCASE("too little") {
        CHECK(write(LastHttpContent{}) == kRefused);
    }
    SUBCASE("another head") {
        CHECK(write(ok()) == kRefused);
    }
    CHECK(sent() == "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\na");
    CHECK(wasReset());
}

TEST_CASE_FIXTURE(ResponseEncoding, "a handler hears of its mistake though the head is unflushed") {
    embedded.channel().write(HttpResponse{.headers = {{"Content-Length", "2"}}});
    embedded.channel().write(bytesOf("abc"));
    CHECK(take() == Lines{"!EncoderException"});
}

TEST_CASE("a request states a length only if it may have a body, and cannot inject a line") {
    HttpRig rig{std::make_shared<HttpRequestEncoder>()};
    const HttpHeaders host{{"Host", "h"}};
    rig.write(FullHttpRequest{{.headers = host}});
    rig.write(HttpRequest{.uri = "/a", .headers = host});
    rig.write(LastHttpContent{});
    rig.write(FullHttpRequest{{.method = "POST", .headers = host}});
    rig.write(FullHttpRequest{{.method = "DELETE", .headers = host}, bytesOf("x")});
    CHECK(rig.sent() == request("GET /") + request("GET /a") +
                            request("POST /", "Content-Length: 0\r\n") +
                            request("DELETE /", "Content-Length: 1\r\n") + "x");
    CHECK(rig.write(HttpRequest{.uri = "/ HTTP/1.1\r\nA: b", .headers = host}) == kRefused);
    CHECK(rig.write(HttpRequest{.method = "GET /x", .headers = host}) == kRefused);
    CHECK(rig.write(HttpRequest{}) == kRefused);
    CHECK(rig.sent().empty());
}

}  // namespace
}  // namespace eddy::testing
