#include "echo.hpp"

namespace eddy::judge {

TEST_SUITE("endings") {
    TEST_CASE_FIXTURE(OneServed, "a client that ends its stream gets its echo, and then the end") {
        const std::size_t before = server.descriptors();
        Talk client{server};
        client.send("last words");
        client.endOutput();
        client.expect("last words");
        client.expectEnd();
        server.expectDescriptorsBackTo(before);
    }

    TEST_CASE_FIXTURE(
        OneServed,
        "a slow client that ends its stream loses nothing, and the server rests meanwhile") {
        Talk client{server};
        const std::size_t sent = overfill(client, client);
        client.endOutput();
        server.expectRest();
        echoName(bystander);
        expectPattern(client, sent);
        client.expectEnd();
    }

    TEST_CASE_FIXTURE(OneServed, "a reset costs only that connection") {
        const std::size_t before = server.descriptors();
        Talk client{server};
        echoName(client);
        client.reset();
        server.expectDescriptorsBackTo(before);
        echoName(bystander);
    }

    TEST_CASE_FIXTURE(OneServed, "what a client was owed goes with it, and reaches nobody else") {
        const std::size_t before = server.descriptors();
        Talk client{server};
        flood(client);
        echoName(bystander);
        client.reset();
        server.expectDescriptorsBackTo(before);
        expectNewcomerServed(server);
        server.expectRest();
    }

    TEST_CASE_FIXTURE(OneServed, "clients that leave before their echo do no harm") {
        const std::size_t before = server.descriptors();
        // While it is stopped, each one's bytes, end of stream and reset all arrive.
        server.whileStopped([&] {
            for (Talk& client : crowdOf(server, 3, [](Talk& each) { each.send(pattern(999)); })) {
                client.endOutput();
                client.reset();
            }
        });
        expectNewcomerServed(server);
        server.expectDescriptorsBackTo(before);
        echoName(bystander);
    }

    TEST_CASE_FIXTURE(OneServed, "a server that is stopped and continued carries on") {
        server.settle();
        server.whileStopped([] {});
        echoName(bystander);
    }
}

}  // namespace eddy::judge
