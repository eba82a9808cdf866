// The aggregator and the client's codec, and the two sides together.

#include "http_fixture.hpp"
#include "served.hpp"

namespace eddy::testing {
namespace {

struct Aggregating : HttpRig {
    Aggregating()
        : HttpRig{std::make_shared<HttpServerCodec>(), std::make_shared<HttpObjectAggregator>(4)} {}
};

TEST_CASE_FIXTURE(Aggregating, "the parts of a request are joined, up to exactly the maximum") {
    CHECK(feed({request("POST /", kChunked), "1\r\na\r\n3\r\nb", "cd\r\n0\r\nSum: 7\r\n\r\n"}) ==
          Lines{"POST / [abcd] Sum=7"});
    CHECK(listed(lastHeaders) == " Host=h Content-Length=4");
    write(ok());
    CHECK(feed({request("GET /")}) == Lines{"GET / []"});
}

TEST_CASE_FIXTURE(Aggregating, "a body past the maximum gets 413 as soon as that shows") {
    SUBCASE("by its length, with no 100 first") {
        CHECK(feed({request("PUT /", "Expect: 100-continue\r\nContent-Length: 5\r\n")}) ==
              Lines{"refused 413"});
    }
    SUBCASE("by its chunks") {
        CHECK(feed({request("PUT /", kChunked) + "4\r\nabcd\r\n1\r\ne\r\n0\r\n\r\n" +
                    request("GET /")}) == Lines{"refused 413"});
    }
    CHECK(sent().starts_with("HTTP/1.1 413 "));
    CHECK(hasEndedCleanly());
}

TEST_CASE_FIXTURE(Aggregating, "with autoRead off, one read brings one whole request") {
    embedded.channel().setAutoRead(false);
    embedded.channel().read();
    CHECK(feed({"PUT / HTTP/1.0\r\nContent-", "Length: 2\r\n\r\n", "a", "b", "more"}) ==
          Lines{"PUT / [ab]"});
    CHECK_FALSE(embedded.isReading());
}

struct Asking : HttpRig {
    Asking()
        : HttpRig{std::make_shared<HttpClientCodec>(), std::make_shared<HttpObjectAggregator>(4)} {}

    void ask(const std::string& method) {
        write(FullHttpRequest{{.method = method, .headers = {{"Host", "h"}}}});
    }
};

TEST_CASE_FIXTURE(Asking, "a client matches responses to its requests") {
    ask("GET");
    ask("HEAD");
    ask("GET");
    CHECK(feed({"HTTP/1.1 100 Continue\r\n\r\n" + okBytes("a") +
                "HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n" + okBytes("b")}) ==
          Lines{"100 []", "200 [a]", "200 []", "200 [b]"});
    CHECK(feed({okBytes("c")}) == Lines{"!400"});
    CHECK_FALSE(embedded.channel().isOpen());
}

TEST_CASE_FIXTURE(Asking, "a client hears once of a response that does not come whole") {
    ask("GET");
    ask("GET");
    SUBCASE("none comes") {
        embedded.peerEndsStream();
        CHECK(take() == Lines{"!400"});
    }
    SUBCASE("it is malformed") {
        CHECK(feed({"HTTP/1.1 200 OK\n"}) == Lines{"!400"});
    }
    SUBCASE("it is too long") {
        CHECK(feed({okBytes("abcde")}) == Lines{"!TooLongFrameException"});
    }
    SUBCASE("the client closes first, which is no end of a body") {
        feed({"HTTP/1.0 200 OK\r\n\r\nab"});
        embedded.channel().close();
        CHECK(take().empty());
    }
    CHECK_FALSE(embedded.channel().isOpen());
}

TEST_CASE_FIXTURE(Asking, "a client's codec leaves when a tunnel opens") {
    ask("CONNECT");
    sent();
    onRead = [](ChannelHandlerContext& ctx, const std::string& /*line*/) {
        ctx.write(bytesOf("r"));
    };
    CHECK(feed({"HTTP/1.1 200 OK\r\n\r\nHTTP"}) == Lines{"200 []", "bytes HTTP"});
    CHECK(sent() == "rr");
    CHECK_FALSE(embedded.pipeline().get<HttpClientCodec>());
}

/// Answers with the request's uri and body, from whichever thread it is on.
struct Mirror final : SimpleChannelInboundHandler<FullHttpRequest> {
    void channelRead0(ChannelHandlerContext& ctx, FullHttpRequest&& asked) override {
        ctx.writeAndFlush(ok(asked.uri + asked.content.toString()));
    }
};

TEST_CASE("pipelined requests are answered in order from an executor, over a socket") {
    DefaultEventExecutorGroup executors{2};
    Served<NioServerSocketChannel> served{[&executors](Channel& child) {
        child.pipeline()
            .addLast<HttpServerCodec>()
            .addLast<HttpObjectAggregator>(kMiB)
            .addLast<Mirror>(executors)
            .addLast<CloseAfterLastReply>();
    }};
    std::string requests;
    std::string responses;
    for (int i = 0; i < 200; ++i) {
        const std::string uri = "/" + std::to_string(i);
        requests += request("PUT " + uri, "Content-Length: 1\r\n") + "x";
        responses += okBytes(uri + "x");
    }
    served.peer.send(requests);
    served.peer.shutdownOutput();
    CHECK(served.peer.receiveAll() == responses);
}

TEST_CASE("a response may be streamed by a ChunkedWriteHandler behind the codec") {
    HttpRig rig{std::make_shared<HttpServerCodec>(), std::make_shared<ChunkedWriteHandler>()};
    rig.feed({request("GET /a") + request("GET /b")});
    rig.embedded.channel().write(HttpResponse{});
    rig.embedded.channel().write(ChunkedInput{[left = 2]() mutable -> std::optional<ByteBuf> {
        return left-- > 0 ? std::optional{bytesOf("x")} : std::nullopt;
    }});
    rig.write(LastHttpContent{});
    CHECK(rig.sent() == "HTTP/1.1 200 OK\r\n" + kChunked + "\r\n1\r\nx\r\n1\r\nx\r\n0\r\n\r\n");
    CHECK(rig.take() == Lines{"GET /b", "end"});
}

}  // namespace
}  // namespace eddy::testing
