#include "echo.hpp"

namespace eddy::judge {
namespace {

/// The server has no descriptor for the latecomers.
struct AtTheLimit {
    AtTheLimit() { reachLimit(); }

    void reachLimit() {
        server.capDescriptors();
        for (int i = 0; i < 20; ++i) {
            latecomers.emplace_back(server, "latecomer " + std::to_string(latecomers.size() + 1));
        }
        server.settle();
    }

    void makeRoom() {
        const std::size_t before = server.descriptors();
        for (Talk& client : served) {
            client.close();
        }
        server.expectDescriptorsBackTo(before - 5);
    }

    Server server;
    std::vector<Talk> served = crowdOf(server, 40, echoName);
    std::vector<Talk> latecomers;
};

}  // namespace

TEST_SUITE("limit") {
    TEST_CASE_FIXTURE(AtTheLimit, "at the descriptor limit, the clients that are in are served") {
        for (Talk& client : served) {
            echoName(client);
        }
    }

    TEST_CASE_FIXTURE(AtTheLimit, "at the descriptor limit, the server rests") {
        server.expectRest();
        echoName(served.front());
    }

    TEST_CASE_FIXTURE(AtTheLimit, "once there is room, nobody is left waiting") {
        makeRoom();
        for (Talk& client : latecomers) {
            client.offer("still there?");
            if (!client.turnsOutClosed()) {
                client.expect("still there?");
            }
        }
        expectNewcomerServed(server);
    }

    TEST_CASE_FIXTURE(AtTheLimit, "the limit can be reached a second time") {
        makeRoom();
        expectNewcomerServed(server);
        reachLimit();
        server.expectRest();
    }
}

}  // namespace eddy::judge
