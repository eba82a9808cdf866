#include "cache.hpp"

namespace eddy::judge {

TEST_SUITE("store") {
    TEST_CASE_FIXTURE(Cache, "get returns what the last set stored") {
        ask("get colour\r\n", "END\r\n");
        ask("set colour 0 0 5\r\ngreen\r\n", "STORED\r\n");
        ask("get colour\r\n", "VALUE colour 0 5\r\ngreen\r\nEND\r\n");
        ask("set colour 7 0 3\r\nred\r\n", "STORED\r\n");
        ask("get colour\r\n", "VALUE colour 7 3\r\nred\r\nEND\r\n");
    }

    TEST_CASE_FIXTURE(Cache, "get answers its keys in order, and passes over those that it lacks") {
        set("a", "1");
        set("b", "22");
        ask("get b absent a b\r\n", item("b", "22") + item("a", "1") + item("b", "22") + "END\r\n");
    }

    TEST_CASE_FIXTURE(Cache, "a value may be empty, or hold any bytes") {
        for (const std::string& value :
             {std::string{}, std::string{"a\r\nget k\r\nEND\r\n"}, pattern(700) + '\0'}) {
            set("k", value);
            expectValue("k", value);
        }
    }

    TEST_CASE_FIXTURE(Cache, "a key has a case and up to 250 bytes, and flags have 32 bits") {
        const std::string longest = "user:42/" + std::string(242, 'k');
        ask(storing("set " + longest + " 4294967295 0", "long"), "STORED\r\n");
        expectValue(longest, "long", 4294967295);
        set("key", "small");
        expectNo("KEY");
    }

    TEST_CASE_FIXTURE(Cache, "all clients share the items, which outlive whoever stored them") {
        std::vector<Talk> others = crowdOf(server, 8, expectMiss);
        set("shared", "ours");
        client.close();
        for (Talk& other : others) {
            judge::ask(other, "get shared\r\n", item("shared", "ours") + "END\r\n");
        }
    }

    TEST_CASE_FIXTURE(Cache, "a line that is no command gets ERROR, and the talk goes on") {
        ask("hello there\r\n", "ERROR\r\n");
        ask("GET k\r\n", "ERROR\r\n");
        ask("\r\n", "ERROR\r\n");
        expectMiss(client);
    }
}

}  // namespace eddy::judge
