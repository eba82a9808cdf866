#include "http_fixture.hpp"

namespace eddy::testing {
namespace {

/// Nothing answers unless the test says so. A request has 20 s, and a body must bring 4 bytes.
struct Serving : HttpRig {
    Serving() : HttpRig{std::make_shared<HttpServerCodec>(HttpServerConfig{.minBodyBytes = 4})} {
        embedded.pipeline().addLast<CloseAfterLastReply>();
    }

    /// From now on each request is answered in the callback for its end.
    void answerAtOnce(const std::string& body = "") {
        onRead = [body](ChannelHandlerContext& ctx, const std::string& line) {
            if (line == "end") {
                ctx.write(ok(body));
            }
        };
    }

    /// Whether what has been sent is one response with this status, and then the end.
    void checkRefusedWith(const std::string& status) {
        const std::string bytes = sent();
        INFO(bytes);
        CHECK(bytes.starts_with("HTTP/1.1 " + status));
        CHECK(bytes.rfind("HTTP/1.1 ") == 0);
        CHECK(contains(bytes, "\r\nConnection: close\r\n"));
        CHECK(hasEndedCleanly());
    }

    Channel& channel = embedded.channel();
};

const std::string kClose = "Connection: close\r\n";
const std::string kContinue = "HTTP/1.1 100 Continue\r\n\r\n";
const std::string kAskingFirst = request("PUT /", "Expect: 100-continue\r\nContent-Length: 2\r\n");
const std::string kTwoRequests = request("GET /a") + request("GET /b");

TEST_SUITE_BEGIN("turns");

TEST_CASE_FIXTURE(Serving, "requests that are answered at once go straight on") {
    answerAtOnce("x");
    CHECK(feed({kTwoRequests}) == Lines{"GET /a", "end", "GET /b", "end"});
    CHECK(sent() == okBytes("x") + okBytes("x"));
    CHECK(embedded.isReading());
    CHECK_FALSE(owesReply(channel));
}

TEST_CASE_FIXTURE(Serving, "the next request waits for the end of the response") {
    CHECK(feed({kTwoRequests + request("GET /c")}) == Lines{"GET /a", "end"});
    write(FullHttpResponse{{.status = 103}});
    write(HttpResponse{});
    write(bytesOf("a"));
    CHECK(take().empty());
    write(LastHttpContent{});
    CHECK(take() == Lines{"GET /b", "end"});
}

TEST_CASE_FIXTURE(Serving, "a held request comes in a pass of its own, and not inside a write") {
    feed({kTwoRequests});
    answerAtOnce("b");
    channel.writeAndFlush(ok("a"));
    CHECK(output.empty());
    CHECK(sent() == okBytes("a") + okBytes("b"));  // the rig flushes at channelReadComplete
}

TEST_CASE_FIXTURE(Serving, "reading stops only while bytes are held") {
    feed({request("GET /a")});
    CHECK(embedded.isReading());
    feed({"G"});
    CHECK_FALSE(embedded.isReading());
    write(ok());
    CHECK(embedded.isReading());
}

TEST_CASE_FIXTURE(Serving, "no request is passed on while the channel is unwritable") {
    answerAtOnce(std::string(100'000, 'x'));
    embedded.setPeerReading(false);
    CHECK(feed({kTwoRequests}) == Lines{"GET /a", "end"});
    CHECK_FALSE(embedded.isReading());
    embedded.setPeerReading(true);
    CHECK(take() == Lines{"GET /b", "end"});
}

TEST_CASE_FIXTURE(Serving,
                  "a body goes on after an early response, and the next request after it") {
    feed({request("PUT /", "Content-Length: 2\r\n") + "a"});
    write(ok());
    CHECK(feed({"b" + request("GET /")}) == Lines{"body b", "end", "GET /", "end"});
}

TEST_CASE_FIXTURE(Serving, "the answer to HEAD has its length, and no body") {
    answerAtOnce("abc");
    feed({request("HEAD /") + request("GET /")});
    CHECK(sent() == "HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\n" + okBytes("abc"));
}

TEST_CASE_FIXTURE(Serving, "an answer to HEAD that may have no end cannot keep its connection") {
    feed({request("HEAD /")});
    write(HttpResponse{});
    write(bytesOf("event"));
    CHECK(sent() == "HTTP/1.1 200 OK\r\n" + kClose + kChunked + "\r\n");
    SUBCASE("it ends") {
        write(LastHttpContent{});
        CHECK(hasEndedCleanly());
    }
    SUBCASE("it does not") {
        embedded.advanceTimeBy(5s);
        CHECK_FALSE(channel.isOpen());
    }
}

TEST_CASE_FIXTURE(Serving, "a response that no request waits for is refused") {
    CHECK(write(ok()) == "EncoderException");
    feed({request("GET /")});
    CHECK(write(HttpResponse{.headers = {{"Connection", "close"}, {"Content-Length", "x"}}}) ==
          "EncoderException");
    CHECK(write(ok("a")) == "success");
    CHECK(write(ok("b")) == "EncoderException");
    CHECK(sent() == okBytes("a"));
    CHECK(channel.isOpen());
}

TEST_CASE_FIXTURE(Serving, "either side may say close, and no later request is passed on") {
    SUBCASE("the client") {
        feed({request("GET /a", "Connection: x, Close\r\n") + request("GET /b")});
        write(ok());
    }
    SUBCASE("the handler") {
        feed({kTwoRequests});
        write(FullHttpResponse{{.headers = {{"Connection", "close"}}}});
    }
    CHECK(take().empty());
    CHECK(sent() == okBytes("", kClose));
    CHECK(hasEndedCleanly());
}

TEST_CASE_FIXTURE(Serving, "the time for a close does not cut a slow download") {
    answerAtOnce("a");
    embedded.setPeerReading(false);
    feed({request("GET /", kClose)});
    embedded.advanceTimeBy(1h);
    embedded.setPeerReading(true);
    CHECK(sent() == okBytes("a", kClose));
    CHECK(hasEndedCleanly());
}

TEST_CASE_FIXTURE(Serving, "HTTP/1.0 stays open only if it asks, and is never sent chunks") {
    const std::string asking = "GET / HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n";
    feed({asking});
    CHECK(write(FullHttpResponse{{.status = 103}}) == "EncoderException");
    write(ok());
    CHECK(sent() == "HTTP/1.0 200 OK\r\nConnection: keep-alive\r\nContent-Length: 0\r\n\r\n");
    feed({asking});
    write(HttpResponse{.headers = {{"Content-Length", "0"}}});
    write(LastHttpContent{});
    CHECK(contains(sent(), "Connection: keep-alive"));
    SUBCASE("it does not ask") {
        feed({"GET / HTTP/1.0\r\n\r\n"});
        write(ok());
        CHECK(sent() == "HTTP/1.0 200 OK\r\n" + kClose + "Content-Length: 0\r\n\r\n");
    }
    SUBCASE("the length is not known") {
        feed({asking});
        write(HttpResponse{.headers = {{"Transfer-Encoding", "chunked"}}});
        write(bytesOf("abc"));
        write(LastHttpContent{});
        CHECK(sent() == "HTTP/1.0 200 OK\r\n" + kClose + "\r\nabc");
    }
    CHECK(hasEndedCleanly());
}

TEST_CASE_FIXTURE(Serving, "a client that waits is told to continue, once and in its turn") {
    feed({request("GET /") + kAskingFirst});
    CHECK(sent().empty());
    write(ok());
    CHECK(sent() == okBytes() + kContinue);
    feed({"a", "b"});
    write(ok());
    CHECK(sent() == okBytes());
    feed({"PUT / HTTP/1.0\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n"});
    CHECK(sent().empty());
}

TEST_CASE_FIXTURE(Serving, "an answer in the callback for the head settles an expectation") {
    int status = 200;
    onRead = [&status](ChannelHandlerContext& ctx, const std::string& line) {
        if (line == "PUT /") {
            ctx.write(FullHttpResponse{{.status = status}});
        }
    };
    feed({kAskingFirst, "ab"});
    CHECK(sent() == kContinue + okBytes());
    status = 403;
    feed({kAskingFirst});
    checkRefusedWith("403");
}

TEST_CASE_FIXTURE(Serving, "a client whose body has come is waiting for nothing") {
    feed({kAskingFirst + "a"});
    write(FullHttpResponse{{.status = 404}});
    CHECK(sent() == "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n");
    CHECK(channel.isOpen());
}

TEST_CASE_FIXTURE(Serving, "a bad request is answered in its turn, and is the last") {
    feed({request("GET /") + "GET / HTTP/2.0\r\n\r\n" + request("GET /")});
    CHECK(sent().empty());
    channel.writeAndFlush(ok());
    CHECK(sentBy(embedded) == okBytes());
    CHECK(take() == Lines{"refused 505"});
    checkRefusedWith("505");
}

TEST_CASE_FIXTURE(Serving, "a bad body gets a status only if no response has begun") {
    feed({request("POST /", kChunked)});
    SUBCASE("none has") {
        CHECK(feed({"x\r\n"}) == Lines{"refused 400"});
        CHECK(write(ok()) == "ClosedChannelException");
        checkRefusedWith("400");
    }
    SUBCASE("one is under way") {
        write(HttpResponse{});
        feed({"x\r\n"});
        CHECK_FALSE(contains(sent(), "400"));
        CHECK(wasReset());
    }
    SUBCASE("one has ended") {
        write(ok());
        feed({"x\r\n"});
        CHECK(sent() == okBytes());
        CHECK(hasEndedCleanly());
    }
}

TEST_CASE_FIXTURE(Serving, "other exceptions are passed on, and so is a change of writability") {
    Journal events;
    embedded.pipeline().addLast<Probe>(events, "P", "channelWritabilityChanged");
    embedded.setWritable(false);
    embedded.setWritable(true);
    CHECK(events.count("channelWritabilityChanged") == 2);
    embedded.pipeline().fireExceptionCaught(std::make_exception_ptr(Boom{}));
    CHECK(take() == Lines{"!Boom"});
    CHECK(sent().empty());
}

TEST_CASE_FIXTURE(Serving, "a head that trickles is timed from its first byte") {
    embedded.advanceTimeBy(1h);
    embedded.setPeerReading(false);
    for (const char* piece : {"GET / HT", "TP/1.1\r\n", "Host: h\r\n", "A: b\r\n"}) {
        CHECK(feed({piece}).empty());
        embedded.advanceTimeBy(5s);
    }
    CHECK(feed({"\r\n"}) == Lines{"refused 408"});
    embedded.setPeerReading(true);
    checkRefusedWith("408");
}

TEST_CASE_FIXTURE(Serving, "a body may take any time, while each period brings enough") {
    feed({"PUT / HTTP/1.1\r\nHost: h\r\nContent-Length: 99\r\n"});
    embedded.advanceTimeBy(19s);
    feed({"\r\n"});
    for (int period = 0; period < 5; ++period) {
        embedded.advanceTimeBy(10s);
        feed({"ab", "cd"});
        embedded.advanceTimeBy(10s);
    }
    CHECK(sent().empty());
    feed({"abc"});
    embedded.advanceTimeBy(20s);
    checkRefusedWith("408");
}

TEST_CASE_FIXTURE(Serving, "a client is not blamed for our own delays") {
    feed({"GET / HTTP/1.1\r\n", "Host: h\r\n\r\n"});
    embedded.advanceTimeBy(1h);
    feed({"PUT / HTTP/1.1\r\nHost: h\r\n"});
    embedded.advanceTimeBy(1h);
    write(ok());
    feed({"Content-Length: 1\r\n\r\n"});
    ReadPause pause = channel.pauseReading();
    embedded.advanceTimeBy(1h);
    pause.release();
    CHECK(feed({"x"}) == Lines{"body x", "end"});
    embedded.advanceTimeBy(1h);
    CHECK(sent() == okBytes());
}

TEST_CASE_FIXTURE(Serving, "a client that has ended its stream gets every response") {
    embedded.writeInbound(bytesOf(kTwoRequests));
    embedded.pipeline().fireUserEventTriggered(ChannelInputShutdownEvent{});
    take();
    write(ok("a"));
    CHECK(take() == Lines{"GET /b", "end"});
    write(ok("b"));
    CHECK(sent() == okBytes("a") + okBytes("b"));
    CHECK(hasEndedCleanly());
}

TEST_CASE_FIXTURE(Serving, "a drain waits for each request that has been read") {
    feed({kTwoRequests});
    const ChannelFuture drained = closeGracefully(channel, 1min);
    embedded.advanceTimeBy(1s);
    write(ok("a"));
    embedded.advanceTimeBy(1s);
    write(ok("b"));
    CHECK(sent().ends_with("b"));
    CHECK(stateOf(drained) == "success");
}

TEST_CASE_FIXTURE(Serving, "a drain tells the last response to say close") {
    feed({request("GET /")});
    closeGracefully(channel, 1min);
    embedded.runPendingTasks();
    write(ok());
    CHECK(sent() == okBytes("", kClose));
}

TEST_CASE_FIXTURE(Serving, "a drain does not wait for a request that can never end") {
    feed({request("PUT /", "Content-Length: 2\r\n") + "a"});
    closeGracefully(channel, 1min);
    embedded.runPendingTasks();
    CHECK_FALSE(channel.isOpen());
}

TEST_CASE_FIXTURE(Serving,
                  "a response that has begun is owed, though its request is still coming") {
    feed({request("PUT /", "Content-Length: 2\r\n") + "a"});
    write(HttpResponse{});
    CHECK(owesReply(channel));
}

TEST_CASE("a refused client may go on sending, and is closed when its time is up") {
    const auto clock = std::make_shared<ManualClock>();
    NioEventLoopGroup group{1, {.clock = clock}};
    const auto closed = Promise<void>::unbound();
    const auto initChild = [closed](Channel& child) {
        child.pipeline().addLast<HttpServerCodec>(HttpServerConfig{.closeTimeout = 1min});
        child.closeFuture().addListener([closed](const auto&) { closed.trySuccess(); });
    };
    const auto listener = resultOf(ServerBootstrap{group, group}
                                       .channel<NioServerSocketChannel>()
                                       .childHandler(initChild)
                                       .bind(loopback()));
    Peer client{listener->localAddress()};
    client.send("nonsense\r\n");
    CHECK(client.receiveAll().starts_with("HTTP/1.1 400"));
    client.send(std::string(8 * kMiB, 'x'));
    clock->advance(59s);
    settle(group.next());
    CHECK_FALSE(closed.future().isDone());
    clock->advance(1s);
    settle(group.next());
    CHECK(closed.future().isDone());
}

TEST_CASE_FIXTURE(Serving, "a close is a reset only while a response is unfinished") {
    feed({request("GET /")});
    SUBCASE("from the last write's listener") {
        channel.writeAndFlush(ok(), channel.newPromise())
            .addListener([](const ChannelFuture& done) { done.channel()->close(); });
        CHECK(hasEndedCleanly());
    }
    SUBCASE("inside the body") {
        write(HttpResponse{});
        channel.close();
        CHECK(wasReset());
    }
}

TEST_CASE_FIXTURE(Serving, "after a switch of protocols, bytes pass both ways untouched") {
    int status = 101;
    SUBCASE("an upgrade") {
        feed({request("GET /", "Upgrade: other\r\n") + "GET early"});
    }
    SUBCASE("a tunnel") {
        feed({request("CONNECT h:1") + "GET early"});
        status = 200;
    }
    channel.write(FullHttpResponse{{.status = status}});
    channel.writeAndFlush(bytesOf("raw"));
    CHECK(take() == Lines{"bytes GET early"});
    CHECK(sent() == "HTTP/1.1 " + std::to_string(status) + " " + std::string{reasonPhrase(status)} +
                        "\r\n\r\nraw");
    CHECK_FALSE(embedded.pipeline().get<HttpServerCodec>());
    CHECK(embedded.isReading());
    CHECK_FALSE(owesReply(channel));
}

TEST_SUITE_END();

TEST_CASE("a head has its deadline even if a body need bring nothing") {
    HttpRig rig{std::make_shared<HttpServerCodec>(HttpServerConfig{.minBodyBytes = 0})};
    rig.feed({"GET"});
    rig.embedded.advanceTimeBy(20s);
    CHECK(rig.take() == Lines{"refused 408"});
}

}  // namespace
}  // namespace eddy::testing
