#include "http_fixture.hpp"

namespace eddy::testing {
namespace {

using namespace std::string_literals;

constexpr HttpDecoderConfig kTight{
    .maxInitialLineLength = 20, .maxHeaderSize = 40, .maxHeaderCount = 3};

/// What comes of `input` and its end. It must be the same whole, a byte at a time, and cut once at
/// any place.
template <typename Decoder = HttpRequestDecoder>
Lines decoded(const std::string& input, const HttpDecoderConfig& config = {}) {
    const auto inPieces = [&config](const Lines& pieces) {
        HttpRig rig{std::make_shared<Decoder>(config)};
        rig.output = rig.feed(pieces);
        rig.embedded.peerEndsStream();
        return rig.take();
    };
    INFO("the input is ", quote(input));
    const Lines whole = inPieces({input});
    Lines bytes;
    for (std::size_t cut = 0; cut < input.size(); ++cut) {
        bytes.push_back(input.substr(cut, 1));
        INFO("it is cut after ", cut, " bytes");
        REQUIRE(inPieces({input.substr(0, cut), input.substr(cut)}) == whole);
    }
    REQUIRE(inPieces(bytes) == whole);
    return whole;
}

const std::string kPostInChunks = request("POST /", kChunked);

TEST_SUITE_BEGIN("decoding");

TEST_CASE("a request with no body ends as soon as its head does") {
    HttpRig rig{std::make_shared<HttpRequestDecoder>()};
    CHECK(rig.feed({"GET /a?b HTTP/1.1\r\nHost:h:80\r\nx-A: \t1  2 \r\nX-a:\r\n\r"}).empty());
    CHECK(rig.feed({"\n"}) == Lines{"GET /a?b", "end"});
    CHECK(listed(rig.lastHeaders) == " Host=h:80 x-A=1  2 X-a=");
    CHECK(rig.feed({"GET / HTTP/1.0\r\n\r\n"}) == Lines{"GET /", "end"});
    CHECK(rig.lastHeaders.empty());
}

TEST_CASE("a body is exactly as long as its length, whatever is in it") {
    CHECK(decoded(request("PUT /a", "Content-Length: 5\r\n") + "\r\n\0\r\n"s + request("GET /b")) ==
          Lines{"PUT /a", "body \r\n\0\r\n"s, "end", "GET /b", "end"});
    CHECK(decoded(request("PUT /a", "Content-Length: 0\r\n")) == Lines{"PUT /a", "end"});
}

TEST_CASE("a body is passed on as it comes, and ends with its last byte") {
    HttpRig rig{std::make_shared<HttpRequestDecoder>()};
    CHECK(rig.feed({request("PUT /", "Content-Length: 3\r\n") + "ab"}) ==
          Lines{"PUT /", "body ab"});
    CHECK(rig.feed({"c"}) == Lines{"body c", "end"});
    CHECK(rig.feed({kPostInChunks + "100000002\r\nabc"}) == Lines{"POST /", "body abc"});
    CHECK(rig.feed({"d"}) == Lines{"body d"});
}

TEST_CASE("chunks are joined, and trailers come with the end") {
    CHECK(decoded(kPostInChunks + "2\r\nab\r\n3;x=y\r\n\r\nc\r\n0\r\nSum: 7\r\n\r\n" +
                  kPostInChunks + "0\r\n\r\n") ==
          Lines{"POST /", "body ab\r\nc", "end Sum=7", "POST /", "end"});
}

TEST_CASE("a chunk must end where its size says") {
    for (const char* rest : {"c\r\n0\r\n\r\n", "\n0\r\n\r\n", "\r0\r\n\r\n", "XX0\r\n\r\n"}) {
        CHECK(decoded(kPostInChunks + "2\r\nab" + rest) == Lines{"POST /", "body ab", "!400"});
    }
    HttpRig rig{std::make_shared<HttpRequestDecoder>()};
    CHECK(rig.feed({kPostInChunks + "2\r\nabc"}).back() == "!400");
}

TEST_CASE("every line ends with a CRLF") {
    for (const char* input :
         {"GET / HTTP/1.0\n\r\n", "GET / HTTP/1.0\r\nA: b\n\r\n", "GET / HTTP/1.0\r\n\n",
          "\nGET / HTTP/1.0\r\n\r\n", "GET / HTTP/1.0\r\nA: b\rC: d\r\n\r\n",
          "GET / HTTP/1.0\r\nA: b\r\r\n\r\n"}) {
        CHECK(decoded(input) == Lines{"!400"});
    }
    CHECK(decoded(kPostInChunks + "1\na\r\n0\r\n\r\n") == Lines{"POST /", "!400"});
    CHECK(decoded(kPostInChunks + "0\r\n\n") == Lines{"POST /", "!400"});
}

TEST_CASE("a field is a name, a colon and a value, on one line") {
    for (const std::string& line :
         {"A : b"s, " A: b"s, "A: b\r\n\tc"s, "A"s, ": b"s, "A B: c"s, "A: b\0c"s, "\x80: b"s}) {
        CHECK(decoded(request("GET /", line + "\r\n")) == Lines{"!400"});
    }
    CHECK(decoded(kPostInChunks + "0\r\nA : b\r\n\r\n") == Lines{"POST /", "!400"});
    CHECK(decoded(kPostInChunks + "0\r\nContent-Length: 1\r\n\r\n") == Lines{"POST /", "!400"});
}

TEST_CASE("one empty line is forgiven before each message, and no more") {
    const std::string get = request("GET /");
    CHECK(decoded("\r\n" + get + "\r\n" + get + "\r\n") == Lines{"GET /", "end", "GET /", "end"});
    CHECK(decoded("\r\n\r\n" + get) == Lines{"!400"});
}

TEST_CASE("nothing is decoded after a refusal") {
    const std::string good = request("GET /admin");
    CHECK(decoded(good + request("POST /", "Content-Length: 0\r\n" + kChunked) + good) ==
          Lines{"GET /admin", "end", "!400"});
    CHECK(decoded("GET / HTTP/2.0\r\n" + good) == Lines{"!505"});
    CHECK(decoded(kPostInChunks + "x\r\n0\r\n\r\n" + good) == Lines{"POST /", "!400"});
}

TEST_CASE("each limit allows exactly its figure, and has its own status") {
    CHECK(decoded("GET /123456 HTTP/1.0\r\n\r\n", kTight) == Lines{"GET /123456", "end"});
    CHECK(decoded("GET /1234567 HTTP/1.0\r\n\r\n", kTight) == Lines{"!414"});
    const std::string field = "A: " + std::string(30, 'x');  // with the Host line, 40 bytes
    CHECK(decoded(request("GET /", field + "\r\n"), kTight) == Lines{"GET /", "end"});
    CHECK(decoded(request("GET /", field + "x\r\n"), kTight) == Lines{"!431"});
    CHECK(decoded(request("GET /", "A:\r\nB:\r\n"), kTight) == Lines{"GET /", "end"});
    CHECK(decoded(request("GET /", "A:\r\nB:\r\nC:\r\n"), kTight) == Lines{"!431"});
    CHECK(decoded(kPostInChunks + std::string(20, '0') + "\r\n\r\n", kTight).back() == "end");
    CHECK(decoded(kPostInChunks + std::string(21, '0') + "\r\n\r\n", kTight).back() == "!400");
    CHECK_THROWS_AS(HttpRequestDecoder({.maxHeaderSize = 0}), std::invalid_argument);
}

TEST_CASE("each head has the whole of the limits, and so do its trailers") {
    const std::string value(37, 'x');
    const std::string post = kPostInChunks + "0\r\nA: " + value + "\r\n";
    CHECK(decoded(post + "\r\n" + post + "\r\n", kTight) ==
          Lines{"POST /", "end A=" + value, "POST /", "end A=" + value});
    CHECK(decoded(post + "B:\r\n\r\n", kTight) == Lines{"POST /", "!431"});
    CHECK(decoded(kPostInChunks + "0\r\nA:\r\nB:\r\nC:\r\n\r\n", kTight).back() == "end A= B= C=");
}

TEST_CASE("a line is refused as soon as it is too long, and what follows is not kept") {
    const auto soFar = [](const std::string& input) {
        return HttpRig{std::make_shared<HttpRequestDecoder>(kTight)}.feed({input});
    };
    CHECK(soFar("GET / HTTP/1.0\r\n" + std::string(41, 'A')) == Lines{"!431"});
    CHECK(soFar(kPostInChunks + std::string(21, '0')) == Lines{"POST /", "!400"});
    CHECK(soFar(kPostInChunks + "0\r\n" + std::string(41, 'A')) == Lines{"POST /", "!431"});
    HttpRig rig{std::make_shared<HttpRequestDecoder>(kTight)};
    CHECK(rig.feed({std::string(21, 'G')}) == Lines{"!414"});
    const std::string more(kMiB, 'G');
    const std::size_t before = heapInUse();
    for (int i = 0; i < 8; ++i) {
        CHECK(rig.feed({more}).empty());
    }
    CHECK(heapInUse() < before + (4 * kMiB));
}

TEST_CASE("input that ends inside a message is an error") {
    for (const std::string& input :
         {"G"s, "GET / HTTP/1.0\r\n"s, "GET / HTTP/1.0\r\nA: b\r\n\r"s}) {
        CHECK(decoded(input) == Lines{"!400"});
    }
    CHECK(decoded(request("PUT /", "Content-Length: 2\r\n") + "a").back() == "!400");
    CHECK(decoded(kPostInChunks + "1\r\na\r\n").back() == "!400");
    CHECK(decoded(kPostInChunks + "0\r\n").back() == "!400");
}

TEST_CASE("a response that states no framing runs to the end of the input, unless that is a cut") {
    const std::string response = "HTTP/1.0 200 OK\r\n\r\n";
    CHECK(decoded<HttpResponseDecoder>(response + "a\r\n\r\nb") ==
          Lines{"200", "body a\r\n\r\nb", "end"});
    CHECK(decoded<HttpResponseDecoder>(response) == Lines{"200", "end"});
    HttpRig rig{std::make_shared<HttpResponseDecoder>()};
    rig.feed({response + "half"});
    rig.embedded.channel().abort();
    CHECK(rig.take() == Lines{"!400"});
}

/// It notes whether it is in a message after each step, and how many heads a step has made.
struct WatchedDecoder final : HttpRequestDecoder {
    using HttpRequestDecoder::isInMessage;

    void decode(ChannelHandlerContext& ctx, ByteBuf& in, std::vector<Message>& out) override {
        HttpRequestDecoder::decode(ctx, in, out);
        const bool hasEnded = std::ranges::any_of(
            out, [](const Message& part) { return part.is<LastHttpContent>(); });
        wentOn |= hasEnded && (isInMessage() || !in.view().starts_with(expectedNext));
    }

    std::string expectedNext;
    bool wentOn = false;
};

TEST_CASE("a subclass can tell when it is between messages, and stop there") {
    const auto decoder = std::make_shared<WatchedDecoder>();
    HttpRig rig{decoder};
    CHECK_FALSE(decoder->isInMessage());
    rig.feed({"G"});
    CHECK(decoder->isInMessage());
    decoder->expectedNext = "PUT";
    rig.feed({"ET / HTTP/1.0\r\n\r\n" + request("PUT /", "Content-Length: 1\r\n")});
    CHECK_FALSE(decoder->wentOn);
    CHECK(decoder->isInMessage());
    rig.feed({"x\r\n"});
    CHECK_FALSE(decoder->isInMessage());
    rig.feed({"nonsense\r\n"});
    CHECK_FALSE(decoder->isInMessage());
}

TEST_SUITE_END();

TEST_CASE("a request line has three words, with one space between each") {
    for (const char* line :
         {"GET  / HTTP/1.1", "GET /  HTTP/1.1", "GET / HTTP/1.1 ", "GET /", "GET a HTTP/1.1",
          " GET / HTTP/1.1", "GET\t/ HTTP/1.1", "GET /a b HTTP/1.1", "GET /é HTTP/1.1",
          "GET / http/1.1", "GET / HTTP/1.10", "G(T / HTTP/1.1"}) {
        CHECK(decoded(line + "\r\nHost: h\r\n\r\n"s) == Lines{"!400"});
    }
    CHECK(decoded("OPTIONS * HTTP/1.2\r\nHost: [::1]:80\r\n\r\n") == Lines{"OPTIONS *", "end"});
}

TEST_CASE("a request names one host, and expects nothing but 100-continue") {
    CHECK(decoded("GET / HTTP/1.1\r\n\r\n") == Lines{"!400"});
    CHECK(decoded(request("GET /", "host: h\r\n")) == Lines{"!400"});
    CHECK(decoded("GET / HTTP/1.0\r\nHost: a@b/c\r\n\r\n") == Lines{"!400"});
    CHECK(decoded(request("GET /", "Expect: miracles\r\n")) == Lines{"!417"});
    CHECK(decoded(request("GET /", "Expect: 100-continue\r\nExpect: more\r\n")) == Lines{"!417"});
}

TEST_CASE("a status has three digits, and some statuses have no body") {
    const auto responses = [](const std::string& input) {
        return decoded<HttpResponseDecoder>(input);
    };
    CHECK(responses("HTTP/1.1 100\r\n\r\nHTTP/1.1 204 \r\n\r\nHTTP/1.1 304 Not Modified\r\n"
                    "Content-Length: 9\r\n\r\n" +
                    okBytes("a")) ==
          Lines{"100", "end", "204", "end", "304", "end", "200", "body a", "end"});
    for (const char* line : {"HTTP/1.1 20 OK", "HTTP/1.1 0200 OK", "HTTP/1.1 099", "HTTP/1.1  200",
                             "HTTP/1.1 200 O\rK", "ICY 200 OK"}) {
        CHECK(responses(line + "\r\n\r\n"s) == Lines{"!400"});
    }
}

}  // namespace
}  // namespace eddy::testing
