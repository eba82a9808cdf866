#include <ctime>

#include "cache.hpp"

namespace eddy::judge {
namespace {

struct Expiry : Cache {
    void setUntil(const std::string& key, std::int64_t expiry) {
        ask(storing("set " + key + " 0 " + std::to_string(expiry), "1"), "STORED\r\n");
    }

    bool has(const std::string& key) {
        client.send("get " + key + "\r\n");
        if (client.receiveLine("an item, or END") == "END\r\n") {
            return false;
        }
        client.receiveLine("the value");
        client.expect("END\r\n");
        return true;
    }

    void awaitExpiryOf(const std::string& key) {
        if (!server.comesTo([&] { return !has(key); }, kLongestWait, kBetweenLooks)) {
            server.fail(shown(key) + " expires", "it was still there after 10 s");
        }
    }

    static constexpr std::chrono::milliseconds kBetweenLooks{200};
};

}  // namespace

TEST_SUITE("expiry") {
    TEST_CASE_FIXTURE(Expiry, "an item goes when its last expiry says, and no other goes with it") {
        setUntil("renewed", 1);
        setUntil("renewed", 0);
        setUntil("longer", 100);
        setUntil("brief", 1);
        awaitExpiryOf("brief");
        expectValue("renewed", "1");
        expectValue("longer", "1");
    }

    TEST_CASE_FIXTURE(Expiry, "an expiry of over 30 days is a Unix time") {
        setUntil("month", 2'592'000);
        setUntil("in-1970", 2'592'001);
        setUntil("an-hour-ago", std::time(nullptr) - 3600);
        setUntil("in-an-hour", std::time(nullptr) + 3600);
        ask("get month in-1970 an-hour-ago in-an-hour\r\n",
            item("month", "1") + item("in-an-hour", "1") + "END\r\n");
    }

    TEST_CASE_FIXTURE(Expiry, "an item that has expired is absent for every command") {
        for (const char* key : {"a", "b", "c", "d", "e", "f", "g"}) {
            setUntil(key, -1);
        }
        expectNo("a");
        ask(storing("add b 0 0", "2"), "STORED\r\n");
        ask(storing("replace c 0 0", "2"), "NOT_STORED\r\n");
        ask(storing("append d 0 0", "2"), "NOT_STORED\r\n");
        ask(storing("cas e 0 0", "2", " 1"), "NOT_FOUND\r\n");
        ask("incr f 1\r\ndelete g\r\n", "NOT_FOUND\r\nNOT_FOUND\r\n");
    }

    TEST_CASE_FIXTURE(Expiry, "touch changes an item's expiry, and nothing else") {
        ask("touch k 100\r\n", "NOT_FOUND\r\n");
        ask(storing("set k 9 0", "kept"), "STORED\r\n");
        ask("touch k 100\r\n", "TOUCHED\r\n");
        expectValue("k", "kept", 9);
        ask("touch k -1 noreply\r\ntouch k 100\r\n", "NOT_FOUND\r\n");
        set("k", "back to 1970");
        ask("touch k 2592001\r\n", "TOUCHED\r\n");
        expectNo("k");
    }

    TEST_CASE_FIXTURE(Expiry, "append, prepend, incr and decr keep an item's expiry") {
        set("k", "1");
        ask(storing("append k 0 -1", "2"), "STORED\r\n");
        expectValue("k", "12");
        client.send("touch k 1 noreply\r\nincr k 1 noreply\r\ndecr k 1 noreply\r\n" +
                    storing("prepend k 0 0", "3", " noreply"));
        awaitExpiryOf("k");
    }
}

}  // namespace eddy::judge
