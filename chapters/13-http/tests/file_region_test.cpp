#include <eddy/detail/file_transfer.hpp>

#include "memory_files.hpp"
#include "served.hpp"

namespace eddy::testing {
namespace {

constexpr std::size_t kHugeFile = std::size_t{5} << 30U;

TEST_CASE("a region is of a regular file, and a slice lies within it") {
    CHECK(contains(errorFrom([] { FileRegion{"/no/such"}; }), "open /no/such: No such file"));
    CHECK(contains(errorFrom([] { FileRegion{"/"}; }), "/ is not a regular file"));
    const FileRegion part = fileOf("0123456789").slice(2, 6).slice(1, 5);
    CHECK(part.position() == 3);
    CHECK(part.count() == 5);
    CHECK_THROWS_AS(part.slice(1, 5), std::out_of_range);
    CHECK_THROWS_AS(part.slice(6, 0), std::out_of_range);
}

// The process would die of the signal.
TEST_CASE("sending to a socket that cannot send throws, and leaves no signal waiting or blocked") {
    Connection connection = Connection::open();
    connection.ours.shutdownOutput();
    FileRegion file = fileOf("abc");
    CHECK(contains(errorFrom([&] { sendFront(file, connection.ours.fd(), 3); }),
                   "sendfile: Broken pipe"));
    sigset_t blocked{};
    ::pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    CHECK(::sigismember(&blocked, SIGPIPE) == 0);
}

struct Sending : ProbeFixture {
    ChannelFuture send(Message&& message) {
        return served.child->writeAndFlush(std::move(message), served.child->newPromise());
    }

    void awaitFullSocket() {
        waitUntil("the socket was full", [this] {
            bool isFull = false;
            served.onLoop([&] { isFull = served.child->unsafe().writer().isBackedUp(); });
            return isFull;
        });
    }

    static std::string outcomeOf(const ChannelFuture& future) {
        future.await(kPatience);
        return stateOf(future);
    }

    Served<NioServerSocketChannel> served{[this](Channel& child) {
        child.pipeline().addLast<FileRegionHandler>().addLast(
            lastProbe("P", "channelWritabilityChanged"));
    }};
};

TEST_CASE_FIXTURE(Sending, "regions and buffers arrive in the order that they were written") {
    const std::string bytes = pattern(6 * kMiB);
    const FileRegion file = fileOf(bytes);
    send(bytesOf(bytes));
    send(file.slice(5, bytes.size() - 5));
    send(bytesOf("<"));
    send(file.slice(9, 0));
    const ChannelFuture last = send(file.slice(0, 3));
    send(bytesOf(">"));
    const ChannelFuture closed = closeAfterFlush(*served.child);
    CHECK((served.peer.receiveAll() == bytes + bytes.substr(5) + "<" + bytes.substr(0, 3) + ">"));
    CHECK(outcomeOf(last) == "success");
    CHECK(outcomeOf(closed) == "success");
    CHECK(served.child->pendingWriteBytes() == 0);
}

TEST_CASE_FIXTURE(Sending, "a region may lie past 4 GiB, and its bytes pass no buffer of ours") {
    const FileRegion file = fileOf("", kHugeFile);
    REQUIRE(::pwrite(file.fd(), "tail", 4, kHugeFile - 4) == 4);
    const std::size_t sends = callCount(Call::Send) + callCount(Call::SendMsg);
    send(file.slice(kHugeFile - 4, 4));
    CHECK(served.peer.receive(4) == "tail");
    CHECK(callCount(Call::Send) + callCount(Call::SendMsg) == sends);
}

TEST_CASE_FIXTURE(Sending, "a stuck reader costs no memory and no CPU, and is unwritable") {
    const std::size_t before = heapInUse();
    const ChannelFuture sent = send(fileOf("", 64 * kMiB));
    awaitFullSocket();
    CHECK(heapInUse() < before + kMiB);
    CHECK(isQuiet(served.loop));
    CHECK_FALSE(served.child->isWritable());
    const std::size_t pending = served.child->pendingWriteBytes();
    served.peer.receive(32 * kMiB);
    settle(served.loop);
    CHECK(served.child->pendingWriteBytes() < pending);
    served.peer.receive(32 * kMiB);
    CHECK(outcomeOf(sent) == "success");
    settle(served.loop);
    CHECK(served.child->isWritable());
}

TEST_CASE_FIXTURE(Sending, "a file that shrinks fails its write, and the peer gets a reset") {
    const FileRegion file = fileOf("", kHugeFile);
    const ChannelFuture sent = send(file);
    const ChannelFuture behind = send(bytesOf("next"));
    awaitFullSocket();
    resize(file, 10);
    CHECK(endingSeenBy(served.peer) == "a reset");
    CHECK(outcomeOf(sent) == "FileTruncatedException");
    CHECK(outcomeOf(behind) == "ClosedChannelException");
}

TEST_CASE_FIXTURE(Sending, "a file that grows is sent at the size that it had") {
    const FileRegion file = fileOf("abc");
    resize(file, 99);
    send(file);
    closeAfterFlush(*served.child);
    CHECK(served.peer.receiveAll() == "abc");
}

TEST_CASE_FIXTURE(Sending, "however the connection ends, the write fails and the file closes") {
    const std::size_t descriptors = openDescriptors();
    const ChannelFuture sent = send(fileOf("", kHugeFile));
    awaitFullSocket();
    SUBCASE("the peer resets") {
        served.peer.reset();
    }
    SUBCASE("we close") {
        served.child->close();
        CHECK(endingSeenBy(served.peer) == "a reset");
    }
    SUBCASE("the handler is removed") {
        served.child->pipeline().remove("FileRegionHandler#0");
        CHECK(endingSeenBy(served.peer) == "a reset");
    }
    REQUIRE(sent.await(kPatience));
    CHECK_FALSE(sent.isSuccess());
    settle(served.loop);
    CHECK(openDescriptors() < descriptors);
}

TEST_CASE_FIXTURE(Sending, "a graceful close waits for the whole file") {
    send(fileOf("", 16 * kMiB));
    const ChannelFuture closed = closeGracefully(*served.child, kPatience);
    CHECK(served.peer.receiveAll().size() == 16 * kMiB);
    served.peer.close();
    CHECK(outcomeOf(closed) == "success");
}

TEST_CASE_FIXTURE(Sending, "a handler nearer the head sees every byte") {
    struct Shouting final : MessageToByteEncoder<ByteBuf> {
        void encode(ChannelHandlerContext& /*ctx*/, const ByteBuf& in, ByteBuf& out) override {
            out.writeBytes(std::string(in.readableBytes(), '!'));
        }
    };
    served.child->pipeline().addFirst<Shouting>();
    send(fileOf("secret", 200'000));
    CHECK((served.peer.receive(200'000) == std::string(200'000, '!')));
}

TEST_CASE("a codec sends a region as a chunk, with a handler that it adds itself") {
    HttpRig rig{std::make_shared<HttpServerCodec>()};
    rig.feed({request("GET /") + request("HEAD /")});
    for (int response = 0; response < 2; ++response) {
        rig.write(HttpResponse{});
        CHECK(rig.write(fileOf("abc")) == "success");
        rig.write(LastHttpContent{});
    }
    CHECK(rig.sent() == "HTTP/1.1 200 OK\r\n" + kChunked + "\r\n3\r\nabc\r\n0\r\n\r\n" +
                            "HTTP/1.1 200 OK\r\nConnection: close\r\n" + kChunked + "\r\n");
}

TEST_CASE("a client that pipelines and does not read keeps only two small files open") {
    HttpRig rig{std::make_shared<HttpServerCodec>()};
    rig.onRead = [](ChannelHandlerContext& ctx, const std::string& line) {
        if (line == "end") {
            ctx.write(HttpResponse{});
            ctx.write(fileOf("x"));
            ctx.write(LastHttpContent{});
        }
    };
    rig.embedded.setPeerReading(false);
    const std::string get = request("GET /");
    CHECK(rig.feed({get + get + get}) == Lines{"GET /", "end", "GET /", "end"});
    rig.embedded.setPeerReading(true);
    CHECK(rig.take() == Lines{"GET /", "end"});
}

TEST_CASE("a read time-out ends a download that is stuck") {
    HttpRig rig{std::make_shared<ReadTimeoutHandler>(10s), std::make_shared<HttpServerCodec>()};
    rig.feed({request("GET /")});
    rig.embedded.setPeerReading(false);
    rig.write(HttpResponse{});
    rig.write(fileOf("", kHugeFile));
    rig.embedded.advanceTimeBy(20s);
    CHECK(rig.wasReset());
}

}  // namespace
}  // namespace eddy::testing
