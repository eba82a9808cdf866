// The programs in tests/programs that connect to a server. The test plays that server.

#include <poll.h>

#include <set>

#include "process/files.hpp"
#include "server.hpp"
#include "support/dead_ends.hpp"

namespace eddy::testing {
namespace {

const std::string kAnHour = "3600000";

Command clientOf(const SocketAddress& server, const std::string& name, const Lines& arguments) {
    Command command{{EDDY_BINARY_DIR "/tests/programs/" + name, std::to_string(server.port())}};
    command.words.insert(command.words.end(), arguments.begin(), arguments.end());
    return command;
}

/// The gateway, whose pool has room for two connections and three waiters.
struct PoolFixture {
    explicit PoolFixture(const std::string& acquireTimeout = kAnHour)
        : gateway{clientOf(listener.localAddress(), "pool", {acquireTimeout})} {}

    Peer ask(const std::string& request) const {
        Peer client{gateway.address()};
        client.send(request + "\n");
        return client;
    }

    /// The next connection that the pool makes, which must bring `request`.
    Peer acceptFor(const std::string& request) {
        Peer pooled = Peer::acceptFrom(listener);
        REQUIRE(pooled.receiveLine() == request + "\n");
        return pooled;
    }

    /// With both connections lent, asks four times. Returns the three that were left to wait.
    std::vector<Peer> fillTheQueue() const {
        std::vector<Peer> clients;
        while (clients.size() < 4) {
            clients.push_back(ask("wait"));
        }
        auto refused = clients.end();
        waitUntil("one had been refused", [&] {
            refused = std::ranges::find_if(clients, [](auto& c) { return c.hasInputWithin(0s); });
            return refused != clients.end();
        });
        CHECK(contains(refused->receiveAll(), "too many are waiting"));
        clients.erase(refused);
        return clients;
    }

    bool hasNewConnection() const { return waitFor(listener.fd(), POLLIN, 0s); }

    Socket listener = Socket::listeningOn(loopback());
    Server gateway;
};

struct BusyPoolFixture : PoolFixture {
    Peer firstClient = ask("one");
    Peer first = acceptFor("one");
    Peer secondClient = ask("two");
    Peer second = acceptFor("two");
};

TEST_CASE_FIXTURE(BusyPoolFixture, "the pool bounds its connections and its waiters") {
    std::vector<Peer> waiting = fillTheQueue();
    first.send("ONE\n");
    CHECK(firstClient.receiveAll() == "ONE\n");
    for (std::size_t i = 0; i < waiting.size(); ++i) {
        REQUIRE(first.receiveLine() == "wait\n");
        first.send("done\n");
    }
    for (Peer& client : waiting) {
        CHECK(client.receiveAll() == "done\n");
    }
    CHECK_FALSE(hasNewConnection());
}

TEST_CASE_FIXTURE(BusyPoolFixture, "the gateway answers a client that has ended its stream") {
    firstClient.shutdownOutput();
    second.send("TWO\n");
    CHECK(secondClient.receiveAll() == "TWO\n");  // so its one loop has seen the first one's end
    first.send("ONE\n");
    CHECK(firstClient.receiveAll() == "ONE\n");
}

TEST_CASE_FIXTURE(BusyPoolFixture, "a pooled connection that dies in use makes room for a waiter") {
    const std::vector<Peer> waiting = fillTheQueue();
    first.reset();
    CHECK(contains(firstClient.receiveAll(), "ERROR ClosedChannelException"));
    acceptFor("wait");
}

TEST_CASE_FIXTURE(BusyPoolFixture, "a pooled connection that dies while idle is not lent again") {
    first.send("ONE\n");
    REQUIRE(firstClient.receiveAll() == "ONE\n");
    SUBCASE("the server ends it") {
        first.shutdownOutput();
    }
    SUBCASE("the server speaks out of turn") {
        first.send("stray\n");
    }
    REQUIRE(first.receiveAll().empty());
    Peer client = ask("three");
    acceptFor("three").send("THREE\n");
    CHECK(client.receiveAll() == "THREE\n");
}

TEST_CASE_FIXTURE(BusyPoolFixture, "a pool that stops refuses its waiters and finishes its work") {
    std::vector<Peer> waiting = fillTheQueue();
    gateway.process().signal(SIGTERM);
    for (Peer& client : waiting) {
        CHECK(contains(client.receiveAll(), "the pool is closed"));
    }
    first.send("ONE\n");
    second.send("TWO\n");
    CHECK(firstClient.receiveAll() == "ONE\n");
    CHECK(secondClient.receiveAll() == "TWO\n");
    CHECK(first.receiveAll().empty());

    waiting.clear();
    firstClient.close();
    secondClient.close();
    CHECK(gateway.process().wait(kPatience) == 0);
    CHECK(gateway.process().errors().empty());
}

/// What the gateway answers to one request.
std::string answerOf(const Server& gateway) {
    Peer client{gateway.address()};
    client.send("hello\n");
    return client.receiveAll();
}

TEST_CASE("a waiter that times out leaves the pool's queue, and a stop ends the connects") {
    const BlackHole hole;
    Server gateway{clientOf(hole.address(), "pool", {"10"})};
    for (int i = 0; i < 8; ++i) {
        CHECK(contains(answerOf(gateway), "ERROR TimeoutException"));
    }
    CHECK(gateway.stop() == 0);
}

TEST_CASE("a pool whose server is down says so to each caller, and does not spin") {
    const ClosedPort closed;
    Server gateway{clientOf(closed.address(), "pool", {kAnHour})};
    for (int i = 0; i < 8; ++i) {
        CHECK(contains(answerOf(gateway), "Connection refused"));
    }
    gateway.awaitSleep();
    CHECK(gateway.stop() == 0);
}

/// The first `count` waits that the reconnecting client announces, in milliseconds.
std::vector<int> firstWaits(const Process& client, std::size_t count) {
    constexpr std::string_view kLead = "waiting ";
    std::vector<int> waits;
    waitUntil("the client had waited often enough", [&] {
        waits.clear();
        for (const std::string& line : splitLines(client.output())) {
            if (line.starts_with(kLead) && line.ends_with(" ms")) {
                waits.push_back(std::stoi(line.substr(kLead.size())));
            }
        }
        return waits.size() >= count;
    });
    waits.resize(count);
    return waits;
}

void checkStopsCleanly(const Process& client) {
    client.signal(SIGTERM);
    CHECK(client.wait(kPatience) == 0);
    CHECK(client.output().ends_with("stopped\n"));
    CHECK(client.errors().empty());
}

TEST_CASE("the waits between connects double up to their cap, with jitter") {
    const ClosedPort closed;
    const Process client{clientOf(closed.address(), "reconnect", {"2", "20"})};
    const std::vector<int> waits = firstWaits(client, 20);
    int step = 2;
    for (const int wait : waits) {
        CHECK(wait >= step / 2);
        CHECK(wait <= step);
        step = std::min(2 * step, 20);
    }
    CHECK(std::set(waits.begin() + 4, waits.end()).size() > 1);
    checkStopsCleanly(client);
}

TEST_CASE("the waits start again once the server has spoken, and not when it only accepts") {
    Socket listener = Socket::listeningOn(loopback());
    const Process client{clientOf(listener.localAddress(), "reconnect", {"2", "1000"})};
    for (int i = 0; i < 4; ++i) {
        Peer::acceptFrom(listener).close();
    }
    Peer::acceptFrom(listener).send("news\n");
    Peer last = Peer::acceptFrom(listener);

    const std::vector<int> waits = firstWaits(client, 5);
    CHECK(waits[3] >= 8);
    CHECK(waits[4] <= 2);
    CHECK(contains(client.output(), "> news\n"));
    checkStopsCleanly(client);
    CHECK(last.receiveAll().empty());
}

TEST_CASE("the reconnecting client stops in the middle of a long wait") {
    const ClosedPort closed;
    const Process client{clientOf(closed.address(), "reconnect", {kAnHour, kAnHour})};
    firstWaits(client, 1);
    checkStopsCleanly(client);
}

}  // namespace
}  // namespace eddy::testing
