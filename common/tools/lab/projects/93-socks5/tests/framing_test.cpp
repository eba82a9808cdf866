#include "socks.hpp"

namespace eddy::judge {

TEST_SUITE("framing") {
    TEST_CASE_FIXTURE(Proxy, "the greeting and the request may come a byte at a time") {
        Talk client{server};
        client.dribble(bytes({5, 2, 2, 0}));
        client.expect(bytes({5, 0}));
        client.dribble(listener.request());
        Talk target = connected(client);
        pass(client, target, "at last");
    }

    TEST_CASE_FIXTURE(Proxy, "a name may come a byte at a time") {
        listener = Target::onLocalhost();
        Talk client = greeted();
        client.dribble(request(localhost(), listener.port()));
        Talk target = connected(client);
        pass(client, target, "at last");
    }

    TEST_CASE_FIXTURE(Proxy, "the greeting, the request and the first bytes may come at once") {
        Talk client{server};
        client.send(bytes({5, 1, 0}) + listener.request() + "early");
        client.expect(bytes({5, 0}));
        Talk target = connected(client);
        client.send(", and late");
        target.expect("early, and late");
    }

    TEST_CASE_FIXTURE(Proxy, "bytes that come during the connect wait for it, in order") {
        SlowTarget slow;
        Talk client = greeted();
        client.send(slow.request() + "one");
        server.settle();
        client.send(", two");
        server.settle();
        Talk target = slow.admit(server);
        expectReply(client, 0);
        client.send(", three");
        target.expect("one, two, three");
    }

    TEST_CASE_FIXTURE(Proxy, "a client that stops halfway holds nobody up, and can leave") {
        const std::size_t before = warmUp();
        Talk first{server, "client 1"};
        Talk second = greeted("client 2");
        Talk third = greeted("client 3");
        first.send(bytes({5}));
        second.send(listener.request().substr(0, 6));
        third.send(listener.request().substr(0, 6));
        bystanders->expectBothWays();
        first.close();
        second.reset();
        third.close();
        server.expectDescriptorsBackTo(before);
        open().expectBothWays();
    }
}

}  // namespace eddy::judge
