#include "echo.hpp"

namespace eddy::judge {

TEST_SUITE("crowd") {
    TEST_CASE("two thousand clients are served by a few threads") {
        Server server;
        std::vector<Talk> crowd = crowdOf(server, 2000, echoName);
        server.expectFewThreads();
        for (Talk& client : crowd) {
            client.send(client.name());
        }
        for (Talk& client : crowd) {
            client.expect(client.name());
        }
    }

    TEST_CASE("a server whose clients are idle rests") {
        Server server;
        server.expectRest();
        std::vector<Talk> crowd = crowdOf(server, 100, echoName);
        server.expectRest();
        echoName(crowd.front());
    }

    TEST_CASE("a hundred clients that come at once are all served") {
        Server server;
        std::vector<Talk> crowd = crowdOf(server, 100, [](Talk& each) { each.send(each.name()); });
        for (Talk& client : crowd) {
            client.expect(client.name());
        }
    }

    TEST_CASE_FIXTURE(OneServed, "clients that have left cost no descriptor and no time") {
        const std::size_t before = server.descriptors();
        for (Talk& client : crowdOf(server, 200, echoName)) {
            client.close();
        }
        server.expectDescriptorsBackTo(before);
        server.expectRest();
        echoName(bystander);
    }
}

}  // namespace eddy::judge
