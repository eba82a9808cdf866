#include "socks.hpp"

namespace eddy::judge {

TEST_SUITE("connect") {
    TEST_CASE_FIXTURE(Proxy, "a tunnel to an IPv4 address carries any bytes, both ways") {
        Tunnel tunnel = open();
        tunnel.expectBothWays();
        pass(tunnel.client, tunnel.target, bytes({5, 1, 0}) + pattern(2000));
        pass(tunnel.target, tunnel.client, bytes({0}) + pattern(2000));
    }

    TEST_CASE_FIXTURE(Proxy, "a target may speak first, and the reply still comes before it") {
        Talk client = greeted();
        client.send(listener.request());
        Talk target = listener.accept(server);
        target.send("220 ready\r\n");
        expectReply(client, 0);
        client.expect("220 ready\r\n");
    }

    TEST_CASE_FIXTURE(Proxy, "the host may be a name") {
        listener = Target::onLocalhost();
        Talk client = greeted();
        client.send(request(localhost(), listener.port()));
        Talk target = connected(client);
        pass(client, target, "by name");
    }

    TEST_CASE_FIXTURE(Proxy, "the host may be an IPv6 address") {
        // ::ffff:127.0.0.1, which works even where there is no ::1, as in many containers.
        const std::string host = bytes({4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 127, 0, 0, 1});
        Talk client = greeted();
        client.send(request(host, listener.port()));
        Talk target = connected(client);
        pass(client, target, "over IPv6");
    }

    TEST_CASE_FIXTURE(Proxy, "long streams arrive whole and in order") {
        Tunnel tunnel = open();
        stream(tunnel.client, tunnel.target, 8 * kMiB);
        stream(tunnel.target, tunnel.client, 8 * kMiB);
    }

    TEST_CASE_FIXTURE(Proxy, "each client has a tunnel of its own") {
        Target elsewhere;
        Tunnel first = open("1");
        Tunnel second = Tunnel::open(server, elsewhere, "2");
        Tunnel third = open("3");
        second.expectBothWays();
        first.expectBothWays();
        third.expectBothWays();
    }
}

}  // namespace eddy::judge
