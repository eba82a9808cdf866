// The echo servers, with real clients.

#include "server.hpp"

namespace eddy::testing {
namespace {

std::vector<int> echoChapters(std::vector<int> onEpoll = {1, 2, 3, 4, 5, 7, 11, 15}) {
    return isOnUring() ? std::vector{16} : std::move(onEpoll);
}

TEST_CASE("1,000 connections get their own replies, and the server then sleeps") {
    for (const int chapter : echoChapters()) {
        CAPTURE(chapter);
        Server server{chapter};
        std::vector<Peer> clients;
        for (std::size_t i = 0; i < 1000; ++i) {
            clients.emplace_back(server.address()).send(pattern(40, i));
        }
        std::size_t answered = 0;
        for (std::size_t i = 0; i < clients.size(); ++i) {
            answered += clients[i].receive(40) == pattern(40, i) ? 1U : 0U;
        }
        CHECK(answered == 1000);
        server.awaitSleep();

        clients.clear();
        server.awaitNoConnections();
        CHECK(server.stop() == 0);
    }
}

TEST_CASE("64 MiB echoed to a slow reader arrives whole, with the server under 40 MiB") {
    for (const int chapter : echoChapters()) {
        CAPTURE(chapter);
        Server server{chapter};
        CHECK(echoesToSlowReader(server.address(), 64 * kMiB));
        server.checkMemoryUnder(40 * kMiB);
        CHECK(server.stop() == 0);
    }
}

TEST_CASE("a client that ends its stream before it reads still gets the whole echo") {
    for (const int chapter : echoChapters()) {
        CAPTURE(chapter);
        const Server server{chapter};
        const std::string bytes = pattern(32 * kMiB);
        Peer client{server.address()};
        const std::size_t sent = client.sendUntilStalled(bytes, bytes.size(), 100ms);
        client.shutdownOutput();
        CHECK((client.receiveAll() == bytes.substr(0, sent)));
    }
}

TEST_CASE("clients that reset at any point leave nothing behind, and nothing is logged") {
    for (const int chapter : echoChapters()) {
        CAPTURE(chapter);
        Server server{chapter};
        Peer{server.address()}.reset();
        for (const std::size_t size : {std::size_t{1}, 64 * kKiB, 32 * kMiB}) {
            Peer client{server.address()};
            client.sendUntilStalled(pattern(64 * kKiB), size, 50ms);
            client.reset();
        }
        CHECK(Peer{server.address()}.roundTrip("still here") == "still here");
        server.awaitNoConnections();
        server.awaitSleep();
        CHECK(server.stop() == 0);
        CHECK(server.process().errors() == "");
    }
}

TEST_CASE("with 200 clients and 64 descriptors, a server sleeps, serves and later accepts again") {
    for (const int chapter : echoChapters({1, 4, 7})) {
        CAPTURE(chapter);
        // From the start, since a multishot accept keeps the limit that it began with.
        Command command = demo(chapter, {"serve", "--port", "0"});
        command.words.insert(command.words.begin(),
                             {"sh", "-c", R"(ulimit -n 64 && exec "$@")", "-"});
        if (chapter > 1) {
            command.words.insert(command.words.end(), {"--workers", "2"});
        }
        Server server{command};

        std::vector<Peer> clients;
        for (int i = 0; i < 200; ++i) {
            clients.emplace_back(server.address()).send("hi");
        }
        CHECK(clients.front().receive(2) == "hi");
        server.awaitSleep();
        CHECK(clients.front().roundTrip("more") == "more");
        CHECK_FALSE(clients.back().hasInputWithin(0s));

        clients.erase(clients.begin(), clients.end() - 1);
        CHECK(clients.back().receive(2) == "hi");
        CHECK(server.stop() == 0);
    }
}

TEST_SUITE_BEGIN("only on epoll");
TEST_CASE("the discard server takes 64 MiB and keeps none of it") {
    const Server server{6};
    Peer client{server.address()};
    client.send(pattern(64 * kMiB));
    client.shutdownOutput();
    CHECK(client.receiveAll().empty());
    server.checkMemoryUnder(20 * kMiB);
    server.awaitNoConnections();
}

TEST_CASE("a silent client is closed, and not before its time") {
    const Server server{11, {"--idle-ms", "200"}};
    const TimePoint start = now();
    CHECK(Peer{server.address()}.receiveAll().empty());
    CHECK(now() - start >= 200ms);
    server.awaitNoConnections();
}

TEST_CASE("a client that sends and never reads is closed as idle too") {
    const Server server{11, {"--idle-ms", "1000"}};
    Peer client{server.address()};
    client.roundTrip("accepted");
    CHECK(contains(errorFrom([&] { client.send(pattern(64 * kMiB)); }), "system_error: send"));
    server.awaitNoConnections();
}

TEST_CASE("SIGTERM lets a reply that is under way finish, and then ends the stream") {
    Server server{11, {"--drain-ms", "600000"}};
    const std::string bytes = pattern(32 * kMiB);
    Peer client{server.address()};
    client.sendUntilStalled(bytes, bytes.size(), 100ms);
    REQUIRE(client.hasInputWithin(kPatience));
    server.process().signal(SIGTERM);

    const std::string reply = client.receiveAll();  // a reset would throw
    CHECK((!reply.empty() && bytes.starts_with(reply)));
    client.close();
    CHECK(server.process().wait(kPatience) == 0);
}
TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
