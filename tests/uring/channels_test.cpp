// Whole channels on the kernel's ring.

#include <eddy/coroutines.hpp>
#include <eddy/detail/uring_transport.hpp>

#include "coroutine_echo.hpp"
#include "echo_pipeline.hpp"
#include "served.hpp"
#include "support/dead_ends.hpp"
#include "testing/socket_folder.hpp"
#include "testing/trace_hook.hpp"
#include "transport_under_test.hpp"

namespace eddy::testing {
namespace {

struct UringRig {
    explicit UringRig(const RingOptions& sizes = {}) : loops{1, {}, sizes} {}

    SocketAddress serve(ChannelInitializer::Function initChild,
                        const SocketAddress& address = loopback()) {
        listener = resultOf(ServerBootstrap{loops, loops}
                                .channel<IoUringServerSocketChannel>()
                                .childHandler(std::move(initChild))
                                .bind(address));
        return listener->localAddress();
    }

    Bootstrap client() {
        return Bootstrap{loops}.channel<IoUringSocketChannel>().handler([](Channel&) {});
    }

    IoUringEventLoopGroup loops;
    std::shared_ptr<Channel> listener;
};

TEST_CASE("with every ring running out, 200 clients each get their own bytes back") {
    std::atomic<int> extraCalls{0};
    const TraceHook hook{"enter", [&extraCalls] { ++extraCalls; }};
    UringRig rig{kTinyRings};
    const SocketAddress address = rig.serve(ch07::addEcho);
    std::vector<Peer> clients;
    Hold hold{rig.loops.next()};
    for (std::size_t i = 0; i < 200; ++i) {
        clients.emplace_back(address).send(pattern(5000, i));
    }
    hold.release();
    for (std::size_t i = 0; i < clients.size(); ++i) {
        REQUIRE((clients[i].receive(5000) == pattern(5000, i)));
    }
    CHECK(extraCalls > 0);
    CHECK(fallsAsleep(rig.loops.next()));
}

TEST_CASE("the replies of one pass cost one system call, however many connections they are for") {
    std::atomic<int> calls{0};
    const TraceHook hook{"select", [&calls] { ++calls; }};
    UringRig rig;
    ChannelGroup children;
    const SocketAddress address = rig.serve([&children](Channel& child) { children.add(child); });
    std::vector<Peer> clients;
    while (clients.size() < 100) {
        clients.emplace_back(address);
    }
    waitUntil("all were accepted", [&] { return children.size() == clients.size(); });
    const auto callsUntilSent = Promise<int>::unbound();
    runOn(rig.loops.next(), [&] {
        const auto sent =
            children.writeAndFlush(bytesOf("news"), [](const Channel&) { return true; });
        sent.addListener(
            [&, before = calls.load()](auto&) { callsUntilSent.trySuccess(calls - before); });
    });
    CHECK(resultOf(callsUntilSent.future()) == 1);
    CHECK(clients.back().receive(4) == "news");
}

TEST_CASE_FIXTURE(UringRig,
                  "many small flushes in one pass do not pile up before an empty socket") {
    const auto burst = [](ChannelHandlerContext& ctx, Message&& /*request*/) {
        for (int i = 0; i < 5000; ++i) {
            ctx.writeAndFlush(bytesOf("x"));
        }
    };
    Journal events;
    Peer client{serve([&](Channel& child) {
        child.pipeline()
            .addLast<WriteLimitHandler>(128 * kKiB)
            .addLast(std::make_shared<Probe>(events, "P", "", burst));
    })};
    client.send("go");
    CHECK((client.receive(5000) == std::string(5000, 'x')));
    resultOf(loops.shutdownGracefully(0s, 0s));
}

TEST_CASE_FIXTURE(UringRig, "an idle connection holds no buffer") {
    const SocketAddress address = serve(ch07::addEcho);
    const std::string bytes = pattern(16 * kKiB);
    std::vector<Peer> clients;
    clients.reserve(501);
    clients.emplace_back(address).roundTrip(bytes);
    const std::size_t before = heapInUse();
    while (clients.size() < 501) {
        clients.emplace_back(address).roundTrip(bytes);
    }
    settle(loops.next());
    CHECK(heapInUse() < before + (3 * kKiB * 500));
}

TEST_CASE_FIXTURE(UringRig,
                  "a client that never reads costs no more than the ring, and others go on") {
    const auto child = Promise<std::shared_ptr<Channel>>::unbound();
    const SocketAddress address = serve([child](Channel& channel) {
        ch07::addEcho(channel);
        child.trySuccess(channel.shared_from_this());
    });
    Peer greedy{address};
    greedy.sendUntilStalled(pattern(kMiB), 512 * kMiB, 200ms);
    CHECK(Peer{address}.roundTrip("mine") == "mine");
    Transport& transport = resultOf(child.future())->unsafe();
    const std::size_t held = runOn(loops.next(), [&transport] {
        return transport.unreadBytes() -
               dynamic_cast<UringTransport&>(transport).socket().unreadBytes();
    });
    CHECK(held <= 2 * RingOptions{}.buffers * RingOptions{}.bufferSize);
}

// To the kernel's ring such a socket is always ready, so its send waits on a thread of the
// kernel's.
TEST_CASE_FIXTURE(UringRig, "a peer that has ended its stream and reads late gets all, or is cut") {
    const std::string bytes = pattern(8 * kMiB);
    ChannelGroup children;
    const SocketAddress address = serve([&](Channel& child) {
        child.setOption(option::kAllowHalfClosure, true);
        child.setOption(option::kSoSndBuf, 16384);
        child.writeAndFlush(bytesOf(bytes), child.newPromise());
        children.add(child);
    });
    Peer late{address};
    Peer never{address};
    for (Peer* peer : {&late, &never}) {
        peer->shutdownOutput();
        REQUIRE(peer->hasInputWithin(kPatience));
    }
    CHECK((late.receive(bytes.size()) == bytes));
    CHECK(fallsAsleep(loops.next()));
    CHECK(children.close().await(kPatience));
    CHECK(endingSeenBy(never) == "a reset");
}

TEST_CASE_FIXTURE(UringRig, "a client connects from an address of its choice, and talks") {
    const SocketAddress address = serve(ch07::addEcho);
    ProbeFixture probes;
    const auto channel = resultOf(client()
                                      .localAddress(*SocketAddress::parse("127.0.0.2", 0))
                                      .handler([&](Channel& own) {
                                          own.pipeline().addLast(probes.probe("C", "channelRead"));
                                      })
                                      .connect(address));
    CHECK(channel->localAddress().host() == "127.0.0.2");
    channel->writeAndFlush(bytesOf("hello"));
    probes.events.await("C channelRead \"hello\"");
    resultOf(channel->close());
}

TEST_CASE_FIXTURE(UringRig, "a connect fails with the cause, and leaves nothing open") {
    const ClosedPort closed;
    const BlackHole silent;
    const auto failureOf = [](const ChannelFuture& connect) {
        REQUIRE(connect.channel()->closeFuture().await(kPatience));
        return describe(connect.cause());
    };
    CHECK(contains(failureOf(client().connect(closed.address())), "Connection refused"));
    CHECK(contains(
        failureOf(client().option(option::kConnectTimeout, 20ms).connect(silent.address())),
        "ConnectTimeoutException"));
    CHECK(contains(
        failureOf(client().localAddress(*SocketAddress::parse("::1", 0)).connect(closed.address())),
        " from [::1]:0"));
}

Coroutine<> sendAndEnd(Conversation& server, std::string_view bytes) {
    for (std::size_t sent = 0; sent < bytes.size(); sent += 64 * kKiB) {
        co_await server.write(bytesOf(bytes.substr(sent, 64 * kKiB)));
    }
    co_await server.shutdownOutput();
}

Coroutine<> readSlowly(Conversation& server, std::string& heard) {
    while (const std::optional<ByteBuf> bytes = co_await server.next<ByteBuf>()) {
        heard += bytes->view();
        co_await sleepFor(0s);  // which pauses, and so cancels the receive
    }
}

TEST_CASE_FIXTURE(UringRig, "coroutines at both ends lose nothing, though one keeps pausing") {
    const SocketAddress address = serve(ch15::addCoroutineEcho);
    const std::string bytes = pattern(8 * kMiB);
    const auto converse = [&]() -> Coroutine<std::string> {
        Bootstrap bootstrap{currentLoop()};
        bootstrap.channel<IoUringSocketChannel>().handler([](Channel&) {});
        Conversation server = co_await Conversation::connect(bootstrap, address);
        std::string heard;
        co_await together(sendAndEnd(server, bytes), readSlowly(server, heard));
        co_return heard;
    };
    CHECK((resultOf(spawn(loops.next(), converse)) == bytes));
}

TEST_CASE_FIXTURE(UringRig, "Unix domain sockets work, and a connect waits for a full queue") {
    const SocketFolder folder;
    const SocketAddress path = folder.address("echo");
    CHECK(Peer{serve(ch07::addEcho, path)}.roundTrip("hi") == "hi");
    resultOf(listener->close());
    CHECK_FALSE(std::filesystem::exists(path.path()));

    Socket full = Socket::open(AF_UNIX);
    full.bind(path);
    full.listen(0);
    const Peer first{path};
    const ChannelFuture waiting = client().connect(path);
    settle(loops.next());
    CHECK_FALSE(waiting.isDone());
    Peer::acceptFrom(full);
    CHECK(outcomeOf(waiting) == "success");
}

}  // namespace
}  // namespace eddy::testing
