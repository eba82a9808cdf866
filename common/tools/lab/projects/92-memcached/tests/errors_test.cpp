#include "cache.hpp"

namespace eddy::judge {

TEST_SUITE("errors") {
    TEST_CASE_FIXTURE(Cache, "a command with too few words gets ERROR") {
        for (const char* line :
             {"get", "set k 0 0", "cas k 0 0 1", "delete", "incr k", "touch k"}) {
            ask(std::string{line} + "\r\n", "ERROR\r\n");
        }
        expectMiss(client);
    }

    TEST_CASE_FIXTURE(Cache, "a bad number or key is the client's error, and no value is awaited") {
        const std::string key(251, 'k');
        for (const char* line : {"set k flags 0 1", "set k 0 soon 1", "set k 0 0 -1",
                                 "set k 0 0 1x", "cas k 0 0 1 new", "touch k soon"}) {
            expectError(std::string{line} + "\r\n");
        }
        expectError("set " + key + " 0 0 1\r\n");
        expectError("get " + key + "\r\n");
        expectError("get k " + key + "\r\n");
        expectNo("k");
    }

    TEST_CASE_FIXTURE(Cache, "incr and decr refuse what is not a number of 64 bits") {
        set("word", "ten");
        set("k", "10");
        expectError("incr word 1\r\n");
        expectError("decr k -1\r\n");
        expectError("incr k 18446744073709551616\r\n");
        ask("get word k\r\n", item("word", "ten") + item("k", "10") + "END\r\n");
    }

    TEST_CASE_FIXTURE(Cache, "a value that CRLF does not follow is not stored") {
        expectError("set k 0 0 3\r\nabcde");
        expectNo("k");
    }

    TEST_CASE_FIXTURE(Cache, "a value that is too large is refused, and passed over") {
        std::string value;
        while (value.size() <= kMiB) {
            value += "set inside 0 0 1\r\nx\r\n";
        }
        expectError(storing("set k 0 0", value), "SERVER_ERROR");
        ask("get k inside\r\n", "END\r\n");
    }

    TEST_CASE_FIXTURE(Cache, "a line that never ends closes that connection, and no other") {
        Talk endless{server, "the other client"};
        endless.offer(std::string(64 * kKiB, 'x'));
        endless.expectClosed();
        expectMiss(client);
    }
}

}  // namespace eddy::judge
