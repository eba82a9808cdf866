#include <algorithm>

#include "cache.hpp"

namespace eddy::judge {

TEST_SUITE("load") {
    TEST_CASE_FIXTURE(Cache, "a thousand clients need few threads, and let the server rest") {
        std::vector<Talk> crowd = crowdOf(server, 1000, expectMiss);
        server.expectFewThreads();
        server.expectRest();
        expectMiss(crowd.front());
    }

    TEST_CASE_FIXTURE(Cache, "no change is lost when clients change one item at once") {
        set("k", "0");
        std::string requests;
        for (int i = 0; i < 2000; ++i) {
            requests += "incr k 1 noreply\r\n";
        }
        std::vector<Talk> crowd = crowdOf(server, 8, expectMiss);
        for (Talk& each : crowd) {
            each.send(requests);
        }
        std::ranges::for_each(crowd, expectMiss);
        expectValue("k", "16000");
    }

    TEST_CASE_FIXTURE(Cache, "an item that others are storing is read whole") {
        const std::string one(20'000, 'a');
        const std::string other(20'000, 'b');
        set("k", one);
        std::vector<Talk> writers = crowdOf(server, 3, expectMiss);
        const std::string reply = item("k", one) + "END\r\n";
        for (int round = 0; round < 200; ++round) {
            for (Talk& each : writers) {
                each.send(storing("set k 0 0", round % 2 == 0 ? other : one, " noreply"));
            }
            client.send("get k\r\n");
            const std::string got = client.receive(reply.size(), "the item");
            if (got != reply && got != item("k", other) + "END\r\n") {
                server.fail("the value is all a, or all b", "it was neither");
            }
        }
    }

    TEST_CASE_FIXTURE(Cache, "a client that does not read is stopped, and holds nobody up") {
        const std::string key(250, 'k');
        const std::string request = "get " + key + "\r\n";
        set(key, pattern(250));
        Talk slow{server, "the slow client"};
        const std::size_t asked = flood(slow, request) / request.size();
        expectMiss(client);
        server.expectRest();
        expectRepeats(slow, item(key, pattern(250)) + "END\r\n", asked);
    }

    TEST_CASE_FIXTURE(Cache, "requests wait while too many replies do, even within one read") {
        const std::string value = pattern(500'000);
        const std::size_t asked = (mostInFlight() / value.size()) + 2;
        set("k", value);
        std::string requests;
        for (std::size_t i = 0; i < asked; ++i) {
            requests += "get k\r\n";
        }
        Talk slow{server, "the slow client"};
        slow.send(requests + storing("set last 0 0", "1"));
        server.note("those are " + std::to_string(asked) + " gets, and then a set of \"last\"");
        server.expectRest();
        expectNo("last");
        expectRepeats(slow, item("k", value) + "END\r\n", asked);
        slow.expect("STORED\r\n");
    }

    TEST_CASE_FIXTURE(Cache, "a client that leaves, in whatever state, keeps no descriptor") {
        set("k", pattern(1'000'000));
        const std::size_t before = server.descriptors();
        std::vector<Talk> crowd = crowdOf(server, 3, expectMiss);
        crowd[0].close();
        crowd[1].send("set k 0 0 10\r\nhalf");
        crowd[2].send("get k k k k k k k k\r\n");
        server.settle();
        crowd[1].reset();
        crowd[2].reset();
        server.expectDescriptorsBackTo(before);
        expectMiss(client);
    }
}

}  // namespace eddy::judge
