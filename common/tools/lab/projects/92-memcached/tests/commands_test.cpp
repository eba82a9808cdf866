#include "cache.hpp"

namespace eddy::judge {
namespace {

struct Commands : Cache {
    /// The version that `gets` gives for `k`, which must hold `value`.
    std::string versionOf(const std::string& value) {
        ask("gets k\r\n", "VALUE k 0 " + std::to_string(value.size()) + " ");
        const std::string rest = client.receiveLine("a version, and the line's end");
        std::string version = rest.substr(0, rest.find_first_not_of("0123456789"));
        if (version.empty() || rest != version + "\r\n") {
            server.fail("the line ends with a version, in digits", "it ends with " + shown(rest));
        }
        client.expect(value + "\r\nEND\r\n");
        return version;
    }

    void cas(const std::string& version, const std::string& value, const std::string& reply) {
        ask(storing("cas k 0 0", value, " " + version), reply);
    }
};

}  // namespace

TEST_SUITE("commands") {
    TEST_CASE_FIXTURE(Commands, "add needs a key that is new, and replace one that is there") {
        ask(storing("replace k 1 0", "first"), "NOT_STORED\r\n");
        ask(storing("add k 2 0", "second"), "STORED\r\n");
        ask(storing("add k 3 0", "third"), "NOT_STORED\r\n");
        expectValue("k", "second", 2);
        ask(storing("replace k 4 0", "fourth"), "STORED\r\n");
        expectValue("k", "fourth", 4);
    }

    TEST_CASE_FIXTURE(Commands, "append and prepend grow a value, and keep its flags") {
        ask(storing("append k 0 0", "x"), "NOT_STORED\r\n");
        ask(storing("prepend k 0 0", "x"), "NOT_STORED\r\n");
        ask(storing("set k 5 0", "middle"), "STORED\r\n");
        ask(storing("append k 6 0", ">"), "STORED\r\n");
        ask(storing("prepend k 7 0", "<"), "STORED\r\n");
        expectValue("k", "<middle>", 5);
    }

    TEST_CASE_FIXTURE(Commands, "delete removes one item") {
        set("a", "1");
        set("b", "2");
        ask("delete a\r\n", "DELETED\r\n");
        ask("delete a\r\n", "NOT_FOUND\r\n");
        ask("get a b\r\n", item("b", "2") + "END\r\n");
    }

    TEST_CASE_FIXTURE(Commands, "incr wraps round at 64 bits, and decr stops at 0") {
        ask("incr k 1\r\n", "NOT_FOUND\r\n");
        ask("decr k 1\r\n", "NOT_FOUND\r\n");
        ask(storing("set k 3 0", "99"), "STORED\r\n");
        ask("incr k 11\r\n", "110\r\n");
        ask("decr k 5\r\n", "105\r\n");
        expectValue("k", "105", 3);
        ask("decr k 200\r\n", "0\r\n");
        ask("incr k 18446744073709551615\r\n", "18446744073709551615\r\n");
        ask("incr k 3\r\n", "2\r\n");
    }

    TEST_CASE_FIXTURE(Commands, "cas stores only over the version that gets gave") {
        cas("1", "new", "NOT_FOUND\r\n");
        set("k", "old");
        const std::string version = versionOf("old");
        expectValue("k", "old");
        set("other", "item");
        cas(version, "new", "STORED\r\n");
        cas(version, "newer", "EXISTS\r\n");
        expectValue("k", "new");
    }

    TEST_CASE_FIXTURE(Commands, "every change makes a version that the key has never had") {
        set("k", "1");
        const std::string first = versionOf("1");
        ask("delete k\r\n" + storing("set k 0 0", "1"), "DELETED\r\nSTORED\r\n");
        cas(first, "x", "EXISTS\r\n");
        const std::string second = versionOf("1");
        ask("incr k 1\r\n", "2\r\n");
        cas(second, "x", "EXISTS\r\n");
        const std::string third = versionOf("2");
        ask(storing("append k 0 0", "0"), "STORED\r\n");
        cas(third, "x", "EXISTS\r\n");
    }

    TEST_CASE_FIXTURE(Commands, "with noreply a command is done, and gets no reply") {
        for (const char* start : {"set k 0 0", "add k 0 0", "replace k 0 0", "append k 0 0",
                                  "prepend k 0 0", "set gone 0 0"}) {
            client.send(storing(start, "1", " noreply"));
        }
        client.send("incr k 20 noreply\r\ndecr k 1 noreply\r\ndelete gone noreply\r\n");
        client.send(storing("cas gone 0 0", "1", " 1 noreply"));
        ask("get k gone\r\n", item("k", "130") + "END\r\n");
    }
}

}  // namespace eddy::judge
