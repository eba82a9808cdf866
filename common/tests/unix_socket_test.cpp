#include <sys/un.h>

#include <fstream>

#include <eddy/detail/socket_file.hpp>

#include "testing/socket_folder.hpp"
#include "testing/test.hpp"

namespace eddy::testing {
namespace {

static_assert(sizeof(SocketAddress) == sizeof(sockaddr_in6), "every connection holds two");
[[maybe_unused]] constexpr SocketAddress kStillAConstant{};

struct SocketFileFixture {
    std::string errorFromBind(const SocketAddress& to) {
        return errorFrom([&] { SocketFile::bind(socket, to); });
    }

    SocketFolder folder;
    SocketAddress address = folder.address("s");
    std::string inUse = "system_error: bind " + address.toString() + ": Address already in use";
    Socket socket = Socket::open(AF_UNIX);
};

TEST_CASE("a Unix domain address is a value, with a path and no host or port") {
    SocketAddress address = loopback(1);
    CHECK(address.path().empty());
    address = SocketAddress::unixDomain("/run/a\x1b.sock");
    const SocketAddress copy = std::exchange(address, SocketAddress::unixDomain("@a"));
    CHECK(copy.path() == "/run/a\x1b.sock");
    CHECK(copy.toString() == "unix:/run/a?.sock");
    CHECK(copy.host().empty());
    CHECK(copy.port() == 0);
    CHECK(address.toString() == "unix:@a");
    CHECK(address == SocketAddress::unixDomain("@a"));
    CHECK(address != SocketAddress::unixDomain("@ab"));
    CHECK(address != SocketAddress::unixDomain("a"));
    CHECK(loopback() != address);
    CHECK(Socket::open(AF_UNIX).localAddress().toString() == "unix:(unnamed)");
}

TEST_CASE("a path that is padded with NULs is the same address") {
    const sockaddr_un padded{AF_UNIX, "/run/a"};
    CHECK(SocketAddress{reinterpret_cast<const sockaddr*>(&padded), sizeof padded} ==
          SocketAddress::unixDomain("/run/a"));
}

TEST_CASE("a path that no socket can have is refused, with the reason") {
    const auto errorFor = [](const std::string& path) {
        return errorFrom([&] { SocketAddress::unixDomain(path); });
    };
    CHECK(errorFor("") ==
          R"(invalid_argument: "" cannot name a Unix domain socket: the name is empty)");
    CHECK(errorFor("@").ends_with("the name is empty"));
    CHECK(errorFor({"a\0b", 3}).ends_with("it holds a NUL"));
    CHECK(errorFor(std::string(108, 'a')).ends_with("it has 108 bytes, and the most is 107"));
    CHECK(errorFor('@' + std::string(108, 'a')).ends_with("it has 108 bytes, and the most is 107"));
}

TEST_CASE_FIXTURE(SocketFileFixture,
                  "the longest path and abstract name come back from the kernel whole") {
    for (std::string path : {address.path(), folder.abstractAddress().path()}) {
        path.resize(path.starts_with('@') ? 108 : 107, 'x');
        const SocketAddress longest = SocketAddress::unixDomain(path);
        CHECK(Socket::listeningOn(longest).localAddress() == longest);
        CHECK(longest.path() == path);
    }
}

TEST_CASE_FIXTURE(SocketFileFixture, "a socket's file goes with its last owner") {
    SocketFile file;
    file = SocketFile::bind(socket, address);
    CHECK_FALSE(folder.isEmpty());
    file = {};
    CHECK(folder.isEmpty());
}

TEST_CASE_FIXTURE(SocketFileFixture, "a file that a dead server left is replaced") {
    Socket::listeningOn(address).close();
    REQUIRE_FALSE(folder.isEmpty());
    CHECK(errorFromBind(address) == "no error");
}

TEST_CASE_FIXTURE(SocketFileFixture,
                  "a path in use is left alone, and its server notices nothing") {
    Socket first = Socket::open(AF_UNIX);
    first.bind(address);
    CHECK_MESSAGE(errorFromBind(address) == inUse, "it is in use before it listens");
    first.listen(1);
    CHECK(errorFromBind(address) == inUse);
    CHECK_FALSE(first.accept());
    CHECK_NOTHROW(Peer{address});
}

TEST_CASE_FIXTURE(SocketFileFixture, "any other kind of file is left alone") {
    SUBCASE("a plain file") {
        std::ofstream{address.path()} << "precious";
    }
    SUBCASE("a link to a dead server's file") {
        Socket::listeningOn(folder.address("dead")).close();
        std::filesystem::create_symlink("dead", address.path());
    }
    CHECK(errorFromBind(address) == inUse);
    CHECK(std::filesystem::exists(address.path()));
}

TEST_CASE_FIXTURE(SocketFileFixture, "a server does not remove the file of its successor") {
    SocketFile file = SocketFile::bind(socket, address);
    std::filesystem::remove(address.path());
    const Socket successor = Socket::listeningOn(address);
    file.remove();
    CHECK_FALSE(folder.isEmpty());
}

TEST_CASE_FIXTURE(SocketFileFixture,
                  "a relative path is removed from the folder that it was bound in") {
    const std::filesystem::path before = std::filesystem::current_path();
    std::filesystem::current_path(std::filesystem::path{address.path()}.parent_path());
    SocketFile file = SocketFile::bind(socket, SocketAddress::unixDomain("relative"));
    std::filesystem::current_path(before);
    CHECK_FALSE(folder.isEmpty());
    file.remove();
    CHECK(folder.isEmpty());
}

TEST_CASE_FIXTURE(SocketFileFixture, "a bind in a folder that is not there names the path") {
    const SocketAddress lost = folder.address("missing/s");
    CHECK(errorFromBind(lost) ==
          "system_error: bind " + lost.toString() + ": No such file or directory");
}

}  // namespace
}  // namespace eddy::testing
