// The first tries that the lesson breaks. Each test passes by seeing one fail.

#include <sys/sendfile.h>

#include <csignal>
#include <filesystem>

#include "memory_files.hpp"
#include "websocket_fixture.hpp"

namespace eddy::testing {
namespace {

std::uint64_t plainLength(const std::string& value) {
    return std::strtoull(value.c_str(), nullptr, 0);
}

TEST_CASE("a plain length agrees with nobody") {
    CHECK(plainLength("010") == 8);
    CHECK(plainLength("0x10") == 16);
    CHECK(plainLength("5, 50") == 5);
    CHECK(plainLength("-1") == UINT64_MAX);
}

std::string plainRedirect(const std::string& location) {
    return "HTTP/1.1 302 Found\r\nLocation: " + location + "\r\nContent-Length: 0\r\n\r\n";
}

TEST_CASE("a plain header lets its value write the rest of the response") {
    const QueryStringDecoder link{"/go?to=/%0D%0ASet-Cookie:%20user=admin"};
    HttpRig browser{std::make_shared<HttpResponseDecoder>()};
    browser.feed({plainRedirect(*link.parameter("to"))});
    CHECK(browser.lastHeaders.get("Set-Cookie") == "user=admin");
}

/// Answers with the request's uri: /slow after a second, and any other at once.
struct SlowAndFast final : SimpleChannelInboundHandler<HttpRequest> {
    void channelRead0(ChannelHandlerContext& ctx, HttpRequest&& head) override {
        ctx.schedule([&ctx, uri = head.uri] { ctx.writeAndFlush(ok(uri)); },
                     head.uri == "/slow" ? 1s : 0s);
    }
};

TEST_CASE("a plain decoder and encoder give each client's answer to the other") {
    HttpRig server{std::make_shared<HttpResponseEncoder>(), std::make_shared<HttpRequestDecoder>(),
                   std::make_shared<SlowAndFast>()};
    server.feed({request("GET /slow") + request("GET /fast")});
    server.embedded.advanceTimeBy(1s);
    CHECK(server.sent() == okBytes("/fast") + okBytes("/slow"));
}

/// It gives up after `mostCalls`, as a real one would not. Returns how many bytes are left.
std::size_t plainSend(int socket, const FileRegion& file, int mostCalls) {
    off_t sent = 0;
    while (std::cmp_less(sent, file.count()) && mostCalls-- > 0) {
        ::sendfile(socket, file.fd(), &sent, file.count() - static_cast<std::size_t>(sent));
    }
    return file.count() - static_cast<std::size_t>(sent);
}

TEST_CASE("a plain sendfile loop spins on a file that has shrunk") {
    const Connection connection = Connection::open();
    const FileRegion file = fileOf("0123456789");
    resize(file, 4);
    CHECK(plainSend(connection.ours.fd(), file, 10'000) == 6);
}

TEST_CASE("a plain sendfile raises SIGPIPE") {
    sigset_t sigpipe{};
    ::sigaddset(&sigpipe, SIGPIPE);
    ::pthread_sigmask(SIG_BLOCK, &sigpipe, nullptr);  // or this program would end here
    Connection connection = Connection::open();
    connection.ours.shutdownOutput();
    plainSend(connection.ours.fd(), fileOf("abc"), 1);
    const timespec noWait{};
    CHECK(::sigtimedwait(&sigpipe, nullptr, &noWait) == SIGPIPE);
    ::pthread_sigmask(SIG_UNBLOCK, &sigpipe, nullptr);
}

TEST_CASE("a plain upgrade takes the first frame for a request") {
    HttpRig server{std::make_shared<HttpRequestDecoder>()};
    const std::string first = frame(Final + Text, "=");  // masked, that is an LF
    CHECK(server.feed({request("GET /ws", kUpgradeHeaders) + first}) ==
          Lines{"GET /ws", "end", "!400"});
}

std::filesystem::path plainPath(const std::string& uri) {
    if (contains(uri, "..")) {
        throw std::invalid_argument{"no way out"};
    }
    return std::filesystem::path{"/srv/site"} / QueryStringDecoder{uri}.path().substr(1);
}

TEST_CASE("a plain check of a path has more than one way round it") {
    CHECK(plainPath("/%2e%2e/%2e%2e/etc/passwd").lexically_normal() == "/etc/passwd");
    CHECK(plainPath("//etc/passwd") == "/etc/passwd");
}

}  // namespace
}  // namespace eddy::testing
