// What the comparison with redis-server in tests/redis cannot cover: exact times, and our limits.

#include "command_fixture.hpp"
#include "limits.hpp"

namespace eddy::testing {
namespace {

using namespace ch12;

TEST_CASE_FIXTURE(CommandFixture, "a missing key counts from zero, and the sum is stored as text") {
    CHECK(run({"INCR", "n"}) == ":1");
    CHECK(run({"incrby", "n", "41"}) == ":42");
    CHECK(run({"DECRBY", "n", "50"}) == ":-8");
    CHECK(run({"GET", "n"}) == "$2\r\n-8");
}

TEST_CASE_FIXTURE(CommandFixture, "a value that is not an integer is an error, and stays") {
    for (const char* value : {"", "7 ", "07", "1.5", "9223372036854775808"}) {
        INFO("the value is \"", value, "\"");
        keys.set("n", value);
        CHECK(run({"INCR", "n"}).starts_with("-ERR"));
        CHECK(*keys.get("n") == value);
    }
}

TEST_CASE_FIXTURE(CommandFixture,
                  "a sum past either end of 64 bits is an error, and changes nothing") {
    keys.set("high", "9223372036854775806");
    CHECK(run({"INCR", "high"}) == ":9223372036854775807");
    CHECK(run({"INCR", "high"}) == "-ERR increment or decrement would overflow");
    CHECK(*keys.get("high") == "9223372036854775807");
    keys.set("low", "-9223372036854775807");
    CHECK(run({"DECR", "low"}) == ":-9223372036854775808");
    CHECK(run({"DECR", "low"}) == "-ERR increment or decrement would overflow");
}

TEST_CASE_FIXTURE(CommandFixture, "counting keeps the key's deadline") {
    run({"SET", "n", "1", "PX", "500"});
    run({"INCR", "n"});
    CHECK(run({"PTTL", "n"}) == ":500");
}

TEST_CASE_FIXTURE(CommandFixture, "a count that a full store refuses gives only the error") {
    keys = Keyspace{0};
    CHECK(run({"INCR", "n"}).starts_with("-OOM"));
}

TEST_CASE_FIXTURE(CommandFixture,
                  "TTL rounds to the nearest second, and tells no key from no deadline") {
    run({"SET", "k", "v", "EX", "10"});
    keys.setTime(500ms);
    CHECK(run({"TTL", "k"}) == ":10");
    keys.setTime(501ms);
    CHECK(run({"TTL", "k"}) == ":9");
    CHECK(run({"APPEND", "k", "w"}) == ":2");
    CHECK(run({"PTTL", "k"}) == ":9499");
    keys.setTime(10s);
    CHECK(run({"TTL", "k"}) == ":-2");
    CHECK(run({"SET", "k", "v", "NX"}) == "+OK");
    CHECK(run({"TTL", "k"}) == ":-1");
}

TEST_CASE_FIXTURE(CommandFixture, "to EXPIRE's conditions, no deadline is the latest of all") {
    run({"SET", "k", "v"});
    CHECK(run({"EXPIRE", "k", "10", "XX"}) == ":0");
    CHECK(run({"EXPIRE", "k", "10", "GT"}) == ":0");
    CHECK(run({"EXPIRE", "k", "10", "XX", "LT"}) == ":0");
    CHECK(run({"EXPIRE", "k", "10", "LT"}) == ":1");
    CHECK(run({"EXPIRE", "k", "20", "NX"}) == ":0");
    CHECK(run({"EXPIRE", "none", "20", "NX"}) == ":0");
    CHECK(run({"TTL", "k"}) == ":10");
}

TEST_CASE_FIXTURE(CommandFixture, "GT and LT refuse an equal deadline, and come before a removal") {
    run({"SETEX", "k", "10", "v"});
    CHECK(run({"PEXPIRE", "k", "10000", "GT"}) == ":0");
    CHECK(run({"PEXPIRE", "k", "10000", "LT"}) == ":0");
    CHECK(run({"PEXPIRE", "k", "10001", "GT"}) == ":1");
    CHECK(run({"EXPIRE", "k", "-1", "GT"}) == ":0");
    CHECK(run({"EXPIRE", "k", "-1", "LT"}) == ":1");
    CHECK(keys.size() == 0);
}

TEST_CASE_FIXTURE(CommandFixture, "a deadline past the end of 64 bits is an error") {
    keys.setTime(1000ms);
    run({"SET", "k", "v"});
    CHECK(run({"PEXPIRE", "k", "9223372036854774807"}) == ":1");
    CHECK(run({"PEXPIRE", "k", "9223372036854774808"}) ==
          "-ERR invalid expire time in 'pexpire' command");
    CHECK(run({"EXPIRE", "k", "-9223372036854776"}).starts_with("-ERR invalid expire time"));
    CHECK(run({"SETEX", "k", "9223372036854775", "w"}).starts_with("-ERR invalid expire time"));
    CHECK(run({"PTTL", "k"}) == ":9223372036854774807");
}

TEST_CASE_FIXTURE(CommandFixture, "CONFIG GET gives each setting once, however many globs match") {
    CHECK(run({"CONFIG", "GET", "*"}).starts_with("*8\r\n"));
    CHECK(run({"CONFIG", "GET", "max*", "*MEMORY"}) == "*2\r\n$9\r\nmaxmemory\r\n$8\r\n20971520");
    CHECK(run({"CONFIG", "GET", "Save"}) == "*2\r\n$4\r\nSave\r\n$0\r\n");
    CHECK(run({"CONFIG", "GET", "x*"}) == "*0");
}

TEST_CASE_FIXTURE(CommandFixture, "a subcommand is reached only through its group") {
    CHECK(run({"client", "Id"}) == ":0");
    CHECK(run({"client|id"}).starts_with("-ERR unknown command"));
    CHECK(run({"CLIENT"}) == "-ERR wrong number of arguments for 'client' command");
    CHECK(run({"CONFIG", "GET"}) == "-ERR wrong number of arguments for 'config|get' command");
}

TEST_CASE_FIXTURE(CommandFixture,
                  "a limit on a value, a reply or the store is stated in its error") {
    const std::string largest(kMaxWordBytes, 'x');
    CHECK(run({"SET", "k", largest}) == "+OK");
    CHECK(contains(run({"APPEND", "k", "x"}), "the limit is 16777216"));
    CHECK(contains(run({"MGET", "k", "k", "k"}), "the limit is 33554432"));
    CHECK(run({"MSET", "a", "1", "b", largest}) ==
          "-OOM the store is full: the limit is 20971520 bytes");
    CHECK_MESSAGE(run({"DBSIZE"}) == ":1", "an MSET sets all of its keys or none");
}

TEST_CASE_FIXTURE(CommandFixture, "a client's bytes in an error cannot pass for another reply") {
    CHECK_FALSE(contains(run({"nonsense\r\n+OK", "\r\n:1"}), "\n"));
}

TEST_CASE_FIXTURE(CommandFixture, "what clients send when they connect is answered") {
    CHECK(run({"HELLO", "3"}).starts_with("%7\r\n"));
    CHECK(run({"HELLO", "2", "SETNAME", "one"}).starts_with("*14\r\n"));
    CHECK(run({"CLIENT", "GETNAME"}) == "$3\r\none");
    CHECK(run({"CLIENT", "SETINFO", "LIB-NAME", "any"}) == "+OK");
    CHECK(run({"SELECT", "1"}).starts_with("-ERR"));
    CHECK(run({"COMMAND", "DOCS"}) == "*0");
    CHECK(contains(run({"INFO"}), "\r\nloading:0\r\n"));
}

}  // namespace
}  // namespace eddy::testing
