#include <algorithm>

#include "socks.hpp"

namespace eddy::judge {

TEST_SUITE("pressure") {
    TEST_CASE_FIXTURE(Proxy, "a target that does not read stops its client, and loses nothing") {
        Tunnel tunnel = open();
        const std::size_t sent = flood(tunnel.client);
        server.expectRest();
        expectPattern(tunnel.target, sent);
        tunnel.expectBothWays();
    }

    TEST_CASE_FIXTURE(Proxy, "a client that does not read stops its target, and loses nothing") {
        Tunnel tunnel = open();
        const std::size_t sent = flood(tunnel.target);
        server.expectRest();
        expectPattern(tunnel.client, sent);
        tunnel.expectBothWays();
    }

    TEST_CASE_FIXTURE(Proxy, "a stream that is stopped holds up neither the other way nor others") {
        Tunnel up = open("1");
        Tunnel down = open("2");
        flood(up.client);
        flood(down.target);
        pass(up.target, up.client, "against the stream");
        pass(down.client, down.target, "against the stream");
        open("3").expectBothWays();
    }

    TEST_CASE_FIXTURE(Proxy, "a client that sends during the connect is stopped too") {
        const SlowTarget slow;
        Talk client = greeted();
        client.send(slow.request());
        server.settle();
        flood(client);
    }

    TEST_CASE_FIXTURE(Proxy, "three hundred tunnels need few threads, and let the proxy rest") {
        std::vector<Tunnel> tunnels;
        tunnels.reserve(300);
        while (tunnels.size() < 300) {
            tunnels.push_back(open(std::to_string(tunnels.size() + 1)));
        }
        server.expectRest();
        server.expectFewThreads();
        std::ranges::for_each(tunnels, &Tunnel::expectBothWays);
    }
}

}  // namespace eddy::judge
