// Chapter 12's server, with real clients.

#include <future>

#include "process/files.hpp"
#include "redis_peer.hpp"
#include "server.hpp"

namespace eddy::testing {
namespace {

using ch12::encode;
using ch12::RedisPeer;

/// Runs `work` for each of `count` clients at once.
void forEachClient(const Server& server, std::size_t count,
                   const std::function<void(RedisPeer&, std::size_t)>& work) {
    std::vector<std::future<void>> clients(count);
    for (std::size_t i = 0; i < count; ++i) {
        clients[i] = std::async(std::launch::async, [&, i] {
            RedisPeer client{server.address()};
            work(client, i);
        });
    }
    std::ranges::for_each(clients, &std::future<void>::get);
}

std::string copiesOf(std::string_view bytes, std::size_t count) {
    std::string copies;
    for (std::size_t i = 0; i < count; ++i) {
        copies += bytes;
    }
    return copies;
}

TEST_CASE("several workers lose no update, and each client's replies keep their order") {
    const Server server{12, {"--workers", "4"}};
    forEachClient(server, 8, [](RedisPeer& client, std::size_t /*number*/) {
        std::string requests;
        for (int i = 0; i < 500; ++i) {
            requests += encode({"INCR", "n"}) + encode({"ECHO", std::to_string(i)});
        }
        client.peer().send(requests);
        for (int i = 0; i < 500; ++i) {
            CHECK(client.reply().starts_with(":"));
            CHECK(client.reply().ends_with("\n" + std::to_string(i) + "\r\n"));
        }
    });
    CHECK(RedisPeer{server.address()}.call({"GET", "n"}) == "$4\r\n4000\r\n");
}

TEST_CASE("no client sees half of an MSET") {
    const Server server{12, {"--workers", "4"}};
    forEachClient(server, 4, [](RedisPeer& client, std::size_t number) {
        for (int i = 0; i < 300; ++i) {
            client.call({"MSET", "a", std::to_string(number), "b", std::to_string(number)});
            const Lines reply = splitLines(client.call({"MGET", "a", "b"}));
            CHECK(reply.at(2) == reply.at(4));
        }
    });
}

TEST_CASE("no command of another worker's comes between those of a transaction") {
    const Server server{12, {"--workers", "4"}};
    forEachClient(server, 4, [](RedisPeer& client, std::size_t /*number*/) {
        const std::string upAndDown = copiesOf("INCR n\r\nDECR n\r\n", 50);
        const std::string wanted =
            "+OK\r\n" + copiesOf("+QUEUED\r\n", 100) + "*100\r\n" + copiesOf(":1\r\n:0\r\n", 50);
        for (int i = 0; i < 100; ++i) {
            client.peer().send("MULTI\r\n" + upAndDown + "EXEC\r\n");
            CHECK(client.peer().receive(wanted.size()) == wanted);
        }
    });
}

TEST_CASE("a client that leaves before its EXEC has changed nothing") {
    const Server server{12};
    Peer client{server.address()};
    client.send("MULTI\r\nSET k v\r\n");
    client.shutdownOutput();
    CHECK(client.receiveAll() == "+OK\r\n+QUEUED\r\n");
    CHECK(RedisPeer{server.address()}.call({"DBSIZE"}) == ":0\r\n");
}

TEST_CASE("a transaction that queues 200 MiB leaves the server under 80 MiB") {
    const Server server{12};
    RedisPeer client{server.address()};
    client.call({"MULTI"});
    const Lines request{"SET", "k", pattern(kMiB)};
    for (int i = 0; i < 200; ++i) {
        client.call(request);
    }
    CHECK(client.call({"EXEC"}).starts_with("-EXECABORT "));
    server.checkMemoryUnder(80 * kMiB);
}

TEST_CASE("a transaction that asks for 1,000 MiB leaves the server under 100 MiB") {
    const Server server{12};
    RedisPeer client{server.address()};
    client.call({"SET", "k", pattern(kMiB)});
    client.peer().send("MULTI\r\n" + copiesOf("GET k\r\n", 1000) + "INCR n\r\nEXEC\r\n");
    client.peer().shutdownOutput();
    CHECK(client.peer().receiveAll().ends_with("the limit is 33554432\r\n:1\r\n"));
    server.checkMemoryUnder(100 * kMiB);
}

TEST_CASE("a client may send 200,000 requests before it reads any reply") {
    constexpr std::size_t kCount = 200'000;
    const Server server{12};
    const std::string key(40, 'k');
    const std::string value(100, 'v');
    RedisPeer{server.address()}.call({"SET", key, value});
    Peer client{server.address(), 64 * kKiB};
    client.socket().set(kSoSndBuf, 64 * kKiB);  // or the kernel might take them all
    client.send(copiesOf(encode({"GET", key}), kCount));
    const std::string replies = copiesOf("$100\r\n" + value + "\r\n", kCount);
    CHECK((client.receive(replies.size()) == replies));
}

TEST_CASE("a client that never reads is held up, and the server stays under 64 MiB") {
    const Server server{12};
    RedisPeer{server.address()}.call({"SET", "k", pattern(4000)});
    Peer client{server.address()};
    CHECK(client.sendUntilStalled(copiesOf("GET k\r\n", 10'000), 96 * kMiB, 500ms) < 96 * kMiB);
    CHECK(RedisPeer{server.address()}.call({"PING"}) == "+PONG\r\n");
    server.checkMemoryUnder(64 * kMiB);
}

TEST_CASE("200 MiB of replies to one packet all arrive, and the server stays under 40 MiB") {
    const Server server{12};
    const std::string value = pattern(kMiB);
    RedisPeer client{server.address()};
    client.call({"SET", "k", value});
    std::string requests;
    for (int i = 0; i < 200; ++i) {
        requests += "GET k\r\n";
    }
    client.peer().send(requests);
    client.peer().shutdownOutput();
    CHECK(RedisPeer{server.address()}.call({"PING"}) == "+PONG\r\n");
    const std::string reply = "$1048576\r\n" + value + "\r\n";
    for (int i = 0; i < 200; ++i) {
        REQUIRE((client.peer().receive(reply.size()) == reply));
    }
    CHECK(client.peer().receiveAll().empty());
    server.checkMemoryUnder(40 * kMiB);
}

TEST_CASE("a malformed request gets its error although more follows, and harms nobody else") {
    Server server{12, {"--workers", "1"}};
    RedisPeer neighbour{server.address()};
    Peer client{server.address()};
    client.send("SET k v\r\n*2\r\n$3\r\nGET\r\n$99999999999\r\n" + pattern(4 * kMiB));
    CHECK(client.receiveAll() ==
          "+OK\r\n-ERR Protocol error: invalid bulk length: the limit is 16777216\r\n");
    CHECK(neighbour.call({"GET", "k"}) == "$1\r\nv\r\n");
    client.close();
    neighbour.peer().close();
    server.awaitNoConnections();
    CHECK(server.stop() == 0);
    CHECK(server.process().errors() == "");
}

TEST_CASE("clients that declare huge values and send none take little memory") {
    const Server server{12};
    std::vector<RedisPeer> clients;
    for (int i = 0; i < 200; ++i) {
        clients.emplace_back(server.address()).peer().send("PING\r\n*1000000\r\n$16000000\r\nx");
        CHECK(clients.back().reply() == "+PONG\r\n");
    }
    server.checkMemoryUnder(40 * kMiB);
}

TEST_CASE("the store is built on the library's public interface alone") {
    for (const auto& file :
         std::filesystem::directory_iterator{EDDY_SOURCE_DIR "/chapters/12-capstone/demo"}) {
        INFO(file.path().string());
        CHECK_FALSE((contains(readFile(file), "detail") || contains(readFile(file), "unsafe()")));
    }
}

}  // namespace
}  // namespace eddy::testing
