#include "connection_cap.hpp"

#include <deque>

#include "groups.hpp"
#include "served.hpp"

namespace eddy::testing {
namespace {

using ch11::ConnectionCap;

/// The limit is 3. Each connection has a loop of its own, which runs only when the test says.
struct CapFixture {
    struct Client {
        ContextHandle ctx;
        EmbeddedChannel embedded;
    };

    CapFixture() { arrive(3); }

    void arrive(int count = 1) {
        for (int i = 0; i < count; ++i) {
            Client& client = clients.emplace_back();
            client.embedded.pipeline().addLast(cap).addLast<Anchor>(client.ctx);
        }
    }

    /// A read, with none of the loop's tasks run.
    void read(std::size_t index) { clients[index].embedded.pipeline().fireChannelRead(1); }

    /// Runs every loop, and gives "x" for each connection that is closed, and "." for the others.
    std::string census() {
        for (int round = 0; round < 20; ++round) {
            for (Client& client : clients) {
                client.embedded.runPendingTasks();
            }
        }
        std::string text;
        for (Client& client : clients) {
            text += client.embedded.channel().isOpen() ? '.' : 'x';
        }
        return text;
    }

    std::shared_ptr<ConnectionCap> cap = std::make_unique<ConnectionCap>(3, 1min);
    std::deque<Client> clients;
};

TEST_SUITE_BEGIN("cap");

TEST_CASE_FIXTURE(CapFixture, "the connection that has been quiet for longest makes way") {
    read(0);
    CHECK(clients[0].embedded.readInbound<int>() == 1);
    CHECK(census() == "...");
    arrive();
    CHECK(census() == ".x..");
    arrive();
    CHECK(census() == ".xx..");
    CHECK(cap->size() == 3);
}

TEST_CASE_FIXTURE(CapFixture, "one that has closed, or has been taken off the cap, leaves room") {
    clients[2].embedded.finish();
    clients[1].embedded.pipeline().remove(*cap);
    arrive(2);
    CHECK(census() == "..x..");
}

TEST_CASE_FIXTURE(CapFixture, "it leaves gracefully, within its time, and no longer counts") {
    EmbeddedChannel& first = clients[0].embedded;
    first.setPeerReading(false);
    first.channel().writeAndFlush(bytesOf("reply"), first.channel().newPromise());
    arrive();
    CHECK(census() == "....");
    CHECK(cap->size() == 3);
    arrive();
    CHECK(census() == ".x...");
    first.advanceTimeBy(1min);
    CHECK(census() == "xx...");
    CHECK(cap->size() == 3);
}

TEST_CASE_FIXTURE(CapFixture, "newcomers that come together make one place each") {
    arrive(2);
    CHECK(census() == "xx...");
}

TEST_CASE_FIXTURE(CapFixture, "one that reads before its own loop has been asked is spared") {
    arrive();
    read(0);
    CHECK(census() == ".x..");
}

TEST_CASE_FIXTURE(CapFixture, "one that owes a reply by then is spared, but only that time") {
    arrive();
    OwedReply reply{*clients[0].ctx};
    CHECK(census() == ".x..");
    reply.release();
    arrive();
    CHECK(census() == "xx...");
}

TEST_CASE_FIXTURE(CapFixture, "if there is room by then, nobody has to go") {
    arrive();
    clients[2].embedded.finish();
    CHECK(census() == "..x.");
}

TEST_CASE_FIXTURE(CapFixture,
                  "if the one that is asked goes by itself, that makes only one place") {
    arrive(2);
    clients[0].embedded.pipeline().remove(*cap);
    CHECK(census() == ".x...");
    CHECK(cap->size() == 3);
}

TEST_CASE_FIXTURE(CapFixture, "if all are spared the newcomer goes, however busy it is") {
    arrive();
    std::deque<OwedReply> replies;
    for (const Client& client : clients) {
        replies.emplace_back(*client.ctx);
    }
    census();
    CHECK(cap->size() == 3);
    replies.clear();
    CHECK(census() == "...x");
}

TEST_CASE_FIXTURE(CapFixture, "a question that is on its way may outlive the cap") {
    arrive();
    for (Client& client : clients) {
        client.embedded.pipeline().remove(*cap);
    }
    const std::weak_ptr<ConnectionCap> weak = std::exchange(cap, nullptr);
    CHECK(census() == "....");
    CHECK(weak.expired());
}

TEST_CASE("clients on several loops never leave more than the limit") {
    const auto cap = std::make_shared<ConnectionCap>(5, 1min);
    ch04::Groups groups{3};
    const auto listener =
        resultOf(ServerBootstrap{groups.boss, groups.workers}
                     .channel<NioServerSocketChannel>()
                     .childHandler([cap](Channel& child) { child.pipeline().addLast(cap); })
                     .bind(loopback()));
    std::deque<Peer> peers;
    for (int i = 0; i < 60; ++i) {
        peers.emplace_back(listener->localAddress());
    }
    const auto ended = [&peers] {
        return std::ranges::count_if(peers, [](Peer& peer) { return peer.hasInputWithin(0s); });
    };
    waitUntil("55 had been sent an end of stream", [&] { return ended() >= 55; });
    for (std::size_t i = 0; i < 3; ++i) {
        settle(groups.workers.at(i));
    }
    CHECK(cap->size() == 5);
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
