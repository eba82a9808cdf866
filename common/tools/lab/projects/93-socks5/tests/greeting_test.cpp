#include "socks.hpp"

namespace eddy::judge {

TEST_SUITE("greeting") {
    TEST_CASE("the proxy chooses no authentication, wherever it is among the methods") {
        Server server;
        for (const std::string& greeting : {bytes({5, 1, 0}), bytes({5, 3, 2, 0, 1}),
                                            bytes({5, 255}) + std::string(254, '\2') + '\0'}) {
            Talk client{server};
            client.send(greeting);
            client.expect(bytes({5, 0}));
        }
    }

    TEST_CASE("a client that does not offer that method is told so, and closed") {
        Server server;
        for (const std::string& greeting : {bytes({5, 2, 1, 2}), bytes({5, 0})}) {
            Talk client{server};
            client.send(greeting);
            client.expect(bytes({5, 0xff}));
            client.expectClosed();
        }
    }

    TEST_CASE("a client of another version is closed, and the proxy goes on") {
        Server server;
        Talk client{server};
        client.send(bytes({4, 1, 0}));
        if (!client.turnsOutClosed()) {
            client.expect(bytes({5, 0xff}));
        }
        client.expectClosed();
        Talk next{server, "the next client"};
        greet(next);
    }
}

}  // namespace eddy::judge
