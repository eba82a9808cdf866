#include "cache.hpp"

namespace eddy::judge {

TEST_SUITE("framing") {
    TEST_CASE_FIXTURE(Cache, "a request may come a byte at a time") {
        client.dribble("set k 1 0 6\r\nab\r\ncd\r\n");
        client.expect("STORED\r\n");
        client.dribble("get k\r\n");
        client.expect(item("k", "ab\r\ncd", 1) + "END\r\n");
    }

    TEST_CASE_FIXTURE(Cache, "many requests may come at once, and are answered in order") {
        std::string requests;
        std::string replies;
        for (int i = 0; i < 300; ++i) {
            requests += storing("set k 0 0", std::to_string(i)) + "get k\r\n";
            replies += "STORED\r\n" + item("k", std::to_string(i)) + "END\r\n";
        }
        ask(requests, replies);
    }

    TEST_CASE_FIXTURE(Cache, "a line may end with LF alone, and have several spaces in a row") {
        ask("set  k 0   0 2\nhi\r\n", "STORED\r\n");
        ask("get k  \n", item("k", "hi") + "END\r\n");
        ask("set k" + std::string(980, ' ') + "0 0 2\r\nho\r\n", "STORED\r\n");
    }

    TEST_CASE_FIXTURE(Cache, "a value may have a million bytes, and a get 8,000") {
        set("k", pattern(1'000'000));
        std::string request = "get";
        while (request.size() < 7990) {
            request += " absent";
        }
        ask(request + " k\r\n", item("k", pattern(1'000'000)) + "END\r\n");
    }

    TEST_CASE_FIXTURE(Cache, "half a request holds nobody up, and has no effect") {
        Talk halfway{server, "the other client"};
        judge::ask(halfway, "get k\r\nset k 0 0 10\r\nhalf", "END\r\n");
        expectNo("k");
        halfway.endOutput();
        halfway.expectClosed();
        expectNo("k");
    }

    TEST_CASE_FIXTURE(Cache, "a client that ends its stream gets every reply, and then the end") {
        const std::string value = pattern(1'000'000);
        set("k", value);
        client.send("get k k k k k k k k\r\nget absent\r\n");
        client.endOutput();
        server.settle();
        expectRepeats(client, item("k", value), 8);
        client.expect("END\r\nEND\r\n");
        client.expectEnd();
    }

    TEST_CASE_FIXTURE(Cache, "quit closes after the earlier replies, and nothing later is done") {
        set("k", pattern(1'000'000));
        client.send("get k k k k k k k k\r\nquit\r\nset late 0 0 1\r\nx\r\n");
        server.settle();
        expectRepeats(client, item("k", pattern(1'000'000)), 8);
        client.expect("END\r\n");
        client.expectClosed();
        Talk other{server, "the other client"};
        judge::ask(other, "get late\r\n", "END\r\n");
    }
}

}  // namespace eddy::judge
