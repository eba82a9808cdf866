// The programs in tests/programs, with real clients.

#include "process/files.hpp"
#include "served.hpp"
#include "server.hpp"
#include "websocket_fixture.hpp"

namespace eddy::testing {
namespace {

Command program(const std::string& name) {
    return {{EDDY_BINARY_DIR "/tests/programs/" + name}};
}

TEST_CASE("the request and reply program passes its own checks") {
    const Process rpc{program("rpc")};
    CHECK(rpc.wait(4 * kPatience) == 0);
    CHECK(rpc.errors().empty());
    CHECK(contains(rpc.output(), "a silent client is closed"));
}

TEST_CASE("a subscriber that stops reading is closed, and the other misses nothing") {
    Server server{program("pubsub")};
    Peer stalled{server.address(), 4096};
    Peer reader{server.address()};
    Peer publisher{server.address()};
    for (Peer* subscriber : {&stalled, &reader}) {
        subscriber->send("SUB news\n");
        REQUIRE(subscriber->receiveLine() == "OK\n");
    }

    constexpr std::size_t kItems = 4000;
    for (std::size_t i = 0; i < kItems; ++i) {
        const std::string item = "news " + std::to_string(i) + std::string(8000, '.') + "\n";
        publisher.send("PUB " + item);
        REQUIRE(publisher.receive(3) == "OK\n");
        REQUIRE(reader.receive(item.size()) == item);
    }
    CHECK(endingSeenBy(stalled) == "a reset");
    server.checkMemoryUnder(24 * kMiB);
    CHECK(server.stop() == 0);
}

TEST_CASE("the web client fetches each kind of response from the web server, which then drains") {
    Server server{program("web")};
    const auto fetched = [&server](const std::string& uri, int status) {
        Command command = program("fetch");
        command.words.insert(command.words.end(),
                             {"127.0.0.1", std::to_string(server.address().port()), uri});
        const Process client{command};
        CHECK_MESSAGE(client.wait(kPatience) == status, client.errors());
        return client.output();
    };
    CHECK(fetched("/greet?name=Zo%C3%AB", 0) == "hello, Zoë");
    CHECK(splitLines(fetched("/countdown", 0)).size() == 1000);
    CHECK((fetched("/program", 0) == readFile(program("web").words[0])));
    CHECK(fetched("/other", 1) == "not here");

    Peer socket{server.address()};
    socket.send(request("GET /echo", kUpgradeHeaders) + frame(Final + Text, "hi\n"));
    while (!socket.receiveLine().ends_with("hi\n")) {
    }
    server.process().signal(SIGTERM);
    CHECK(socket.receiveAll() == "\x88\x02" + closing(1001));
    socket.close();
    CHECK(server.process().wait(kPatience) == 0);
    CHECK(server.process().errors() == "");
}

TEST_CASE("the job service finishes its replies after SIGTERM") {
    Server server{program("jobs")};
    Peer client{server.address()};
    // One read brings all three, so the first reply shows that the others have been read.
    client.send("hello\nwork 300\nwork 1\n");
    REQUIRE(client.receiveLine() == "what?\n");
    server.process().signal(SIGTERM);

    CHECK(client.receiveAll() == "done 300\ndone 1\n");
    client.close();
    CHECK(server.process().wait(kPatience) == 0);
    CHECK(contains(server.process().output(), "1 closed in time, 0 cut off"));
}

TEST_CASE("the download server bounds its memory, keeps its order, and drains") {
    Server server{program("downloads")};
    Peer client{server.address(), 16384};
    Peer greedy{server.address(), 4096};
    greedy.sendUntilStalled("get 1000000000\n", 64 * kMiB, 100ms);
    client.send("get 1\nping\nget 40000000\n");
    REQUIRE(client.receive(1) == "x");
    SUBCASE("when the client has ended its stream") {
        client.shutdownOutput();
    }
    SUBCASE("when it has not") {}
    greedy.reset();
    server.checkMemoryUnder(16 * kMiB);
    server.process().signal(SIGTERM);

    CHECK((client.receiveAll() == "pong\n" + std::string(40'000'000, 'x')));
    client.close();
    CHECK(server.process().wait(kPatience) == 0);
    CHECK(contains(server.process().output(), "1 closed in time"));
}

}  // namespace
}  // namespace eddy::testing
