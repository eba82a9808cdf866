#include <cerrno>

#include "testing/test.hpp"

namespace eddy::testing {
namespace {

TEST_SUITE_BEGIN("greeting");

TEST_CASE("a greeting is one line with the name in it") {
    CHECK(ch00::greeting("Eddy") == "Hello, Eddy!\n");
    CHECK(ch00::greeting("world") == "Hello, world!\n");
}

TEST_SUITE_END();
TEST_SUITE_BEGIN("greet");

TEST_CASE("the peer gets the greeting") {
    Connection connection = Connection::open();
    CHECK(ch00::greet(connection.ours, "peer"));
    connection.ours.close();
    CHECK(connection.peer.receiveAll() == "Hello, peer!\n");
}

TEST_CASE("a socket that is full takes nothing, and greet says so") {
    Connection connection = Connection::open();
    const FailingCalls full{Call::Send, {EAGAIN}};
    CHECK_FALSE(ch00::greet(connection.ours, "peer"));
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
