// How a client chooses between RESP2 and RESP3, and what that changes.

#include "command_fixture.hpp"

namespace eddy::testing {
namespace {

TEST_CASE_FIXTURE(CommandFixture, "HELLO answers in the protocol that it chose, which then stays") {
    CHECK(run({"HELLO"}).starts_with("*14\r\n"));
    const std::string greeting = run({"HELLO", "3"});
    CHECK(greeting.starts_with("%7\r\n"));
    CHECK(contains(greeting, "$5\r\nproto\r\n:3\r\n"));
    CHECK(run({"HELLO"}) == greeting);
    CHECK(contains(run({"HELLO", "2"}), "$5\r\nproto\r\n:2\r\n"));
    CHECK(run({"GET", "k"}) == "$-1");
}

TEST_CASE_FIXTURE(CommandFixture, "RESP3 has its own null, map and text") {
    const std::string info = run({"INFO"});
    const std::string lines = info.substr(info.find('\n') + 1);
    run({"HELLO", "3"});
    CHECK(run({"GET", "k"}) == "_");
    CHECK(run({"MGET", "k", "k"}) == "*2\r\n_\r\n_");
    CHECK(run({"SET", "k", "v", "XX"}) == "_");
    CHECK(run({"CLIENT", "GETNAME"}) == "_");
    CHECK(run({"CONFIG", "GET", "databases"}) == "%1\r\n$9\r\ndatabases\r\n$1\r\n1");
    CHECK(run({"COMMAND", "DOCS"}) == "%0");
    CHECK(run({"INFO"}) == "=" + std::to_string(lines.size() + 4) + "\r\ntxt:" + lines);
}

TEST_CASE_FIXTURE(CommandFixture, "HELLO takes a user and a name, in either order") {
    CHECK(run({"HELLO", "3", "AUTH", "default", "any", "SETNAME", "one"}).starts_with("%7"));
    CHECK(client.name == "one");
    CHECK(run({"hello", "2", "setname", "two", "auth", "default", ""}).starts_with("*14"));
    CHECK(client.name == "two");
}

TEST_CASE_FIXTURE(CommandFixture, "a HELLO that fails changes neither the protocol nor the name") {
    CHECK(run({"HELLO", "4", "SETNAME", "n"}).starts_with("-NOPROTO "));
    CHECK(run({"HELLO", "three"}).starts_with("-ERR "));
    CHECK(run({"HELLO", "3", "SETNAME", "n", "AUTH", "root", "x"}).starts_with("-WRONGPASS "));
    CHECK(run({"HELLO", "3", "SETNAME", "n", "AUTH", "default"}).starts_with("-ERR "));
    CHECK(run({"HELLO", "3", "SETNAME", "two words"}).starts_with("-ERR "));
    CHECK(run({"HELLO", "3", "SETNAME", std::string{"x\0y", 3}}).starts_with("-ERR "));
    CHECK(run({"HELLO", "3", "SETNAME"}).starts_with("-ERR "));
    CHECK(run({"CLIENT", "GETNAME"}) == "$-1");
}

TEST_CASE_FIXTURE(CommandFixture, "a notice that we would never send is refused, not promised") {
    CHECK(run({"CLIENT", "MAINT_NOTIFICATIONS", "ON", "moving-endpoint-type", "internal-ip"}) ==
          "-ERR unknown subcommand 'MAINT_NOTIFICATIONS'");
}

}  // namespace
}  // namespace eddy::testing
