#include <fcntl.h>
#include <poll.h>

#include <csignal>

#include "testing/test.hpp"

namespace eddy::testing {
namespace {

TEST_CASE("a descriptor has one owner, which closes it") {
    const Connection connection = Connection::open();
    const int number = ::dup(connection.ours.fd());
    FileDescriptor last;
    {
        FileDescriptor first{number};
        last = std::move(first);
    }
    CHECK(::fcntl(number, F_GETFD) >= 0);
    last.close();
    CHECK(::fcntl(number, F_GETFD) < 0);
}

TEST_CASE("IPv4 and IPv6 addresses are read and printed") {
    CHECK(SocketAddress::parse("127.0.0.1", 7000)->toString() == "127.0.0.1:7000");
    CHECK(SocketAddress::parse("::1", 7000)->toString() == "[::1]:7000");
    CHECK(SocketAddress::parse("[::1]", 1) == SocketAddress::parse("::1", 1));
    CHECK(SocketAddress::parse("::1", 1) != SocketAddress::parse("::1", 2));
    CHECK_FALSE(SocketAddress::parse("localhost", 1));
    CHECK_FALSE(SocketAddress::parse(std::string{"127.0.0.1\0x", 11}, 1));
}

TEST_CASE("a host that has no address is named in the error") {
    CHECK(errorFrom([] {
              SocketAddress::resolve("nowhere.invalid", 1);
          }).starts_with("UnknownHostException: cannot resolve \"nowhere.invalid\""));
}

TEST_CASE("a busy port gives an error that names the call and the address") {
    const Socket first = Socket::listeningOn(loopback());
    CHECK(errorFrom([&] { Socket::listeningOn(first.localAddress()); }) ==
          "system_error: bind " + first.localAddress().toString() + ": Address already in use");
}

TEST_CASE("nothing yet and the end of the stream are different values") {
    Connection connection = Connection::open();
    std::string buffer(8, '\0');
    CHECK_FALSE(connection.ours.read(buffer).endOfStream);
    connection.arrive("hi");
    connection.peer.close();
    CHECK(connection.ours.read(buffer).bytes == 2);
    REQUIRE(waitFor(connection.ours.fd(), POLLIN));
    CHECK(connection.ours.read(buffer).endOfStream);
}

TEST_CASE("writing twice to a peer that has gone is an error, and not SIGPIPE") {
    const auto before = std::signal(SIGPIPE, SIG_DFL);
    Connection connection = Connection::open();
    connection.peer.close();
    connection.ours.write("the first brings a reset");
    REQUIRE(waitFor(connection.ours.fd(), POLLHUP));

    std::string text = "ab";
    std::array<iovec, 2> pieces{{{text.data(), 1}, {text.data(), 2}}};
    CHECK(errorFrom([&] { connection.ours.write(text); }) == "system_error: send: Broken pipe");
    CHECK(errorFrom([&] { connection.ours.write(pieces); }) ==
          "system_error: sendmsg: Broken pipe");
    std::signal(SIGPIPE, before);
}

}  // namespace
}  // namespace eddy::testing
