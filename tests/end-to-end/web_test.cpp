// Chapter 13's server, with clients that say exactly what the test wants.

#include <sys/stat.h>

#include <deque>
#include <map>
#include <sstream>
#include <thread>

#include "process/files.hpp"
#include "served.hpp"
#include "server.hpp"
#include "websocket_fixture.hpp"

namespace eddy::testing {
namespace {

namespace fs = std::filesystem;

/// It serves `site`, which has a secret beside it.
struct WebFixture {
    struct Answer {
        std::string status;
        HttpHeaders headers;
        std::string body;
    };

    explicit WebFixture(const Lines& flags = {}) : server{13, withRoot(flags)} {}

    Lines withRoot(Lines flags) const {
        writeFile(site / "ten.txt", "0123456789");
        writeFile(site / "a folder/index.html", "<p>é");
        writeFile(folder.path() / "secret", "password");
        flags.insert(flags.end(), {"--workers", "2", "--root", site});
        return flags;
    }

    /// All that the server says to a client that sends this and ends its stream.
    std::string repliesTo(const std::string& bytes) const {
        Peer client{server.address()};
        client.send(bytes);
        client.shutdownOutput();
        return client.receiveAll();
    }

    Answer answerTo(const std::string& bytes) const {
        HttpRig rig{std::make_shared<HttpResponseDecoder>()};
        const Lines parts = rig.feed({repliesTo(bytes)});
        REQUIRE(parts.size() >= 2);
        return {parts[0], rig.lastHeaders, parts[1] == "end" ? "" : parts[1].substr(5)};
    }

    Answer get(const std::string& uri, const std::string& more = "") const {
        return answerTo(request("GET " + uri, more));
    }

    void makeSparse(const std::string& name, std::size_t size) const {
        writeFile(site / name, "");
        resize_file(site / name, size);
    }

    static void skipHead(Peer& client, std::string_view status) {
        REQUIRE(contains(client.receiveLine(), status));
        while (client.receiveLine() != "\r\n") {
        }
    }

    Peer webSocket(const std::string& path) const {
        Peer client{server.address()};
        client.send(request("GET " + path, kUpgradeHeaders + "Origin: http://h\r\n"));
        skipHead(client, "101");
        // Once a ping has been answered, the server has dealt with the upgrade to the end.
        client.send(frame(Final + Ping, ""));
        client.receive(2);
        return client;
    }

    TemporaryFolder folder;
    fs::path site = folder.path() / "site";
    Server server;
};

TEST_CASE_FIXTURE(WebFixture, "the web server answers /hello, /echo and files") {
    CHECK(get("/hello?x").body == "hello");
    CHECK(get("/hello").headers.contains("Date"));
    CHECK(answerTo(request("POST /echo", kChunked) + "1\r\na\r\n2\r\nbc\r\n0\r\n\r\n").body ==
          "abc");
    CHECK(get("/ten.txt").body == "0123456789");
    CHECK(get("http://h/ten.txt").body == "0123456789");
    const Answer page = get("/a%20folder/");
    CHECK(page.body == "<p>é");
    CHECK(page.headers.get("Content-Type") == "text/html; charset=utf-8");
    CHECK(get("//a%20folder?q").headers.get("Location") == "./a%20folder/?q");
    CHECK(repliesTo(request("HEAD /ten.txt")).ends_with("Content-Length: 10\r\n\r\n"));
    CHECK(answerTo(request("DELETE /ten.txt")).status == "405");
    CHECK(get("/").status == "404");
}

TEST_CASE_FIXTURE(WebFixture, "the web server serves no path outside its folder") {
    create_symlink("../secret", site / "up");
    create_symlink(folder.path(), site / "absolute");
    create_symlink("loop", site / "loop");
    create_symlink("../ten.txt", site / "a folder/inside");
    REQUIRE(::mkfifo((site / "pipe").c_str(), 0600) == 0);
    const Lines uris{"/../secret",
                     "/./../secret",
                     "/%2e%2e/secret",
                     "/..%2fsecret",
                     "/up",
                     "/loop",
                     "/pipe",
                     "/a%20folder/../../secret",
                     "/absolute/secret",
                     "/..",
                     "/ten.txt%00.png",
                     "/" + (folder.path() / "secret").string()};
    for (const std::string& uri : uris) {
        CHECK_MESSAGE(get(uri).status == "404", uri);
    }
    CHECK(get("/a%20folder/inside").body == "0123456789");
}

TEST_CASE_FIXTURE(WebFixture, "a rename elsewhere does not change the answer for a path with ..") {
    create_symlink("../ten.txt", site / "a folder/inside");
    writeFile(folder.path() / "here", "");
    const std::jthread renamer{[this](const std::stop_token& stop) {
        fs::path from = folder.path() / "here";
        fs::path to = folder.path() / "there";
        for (; !stop.stop_requested(); std::swap(from, to)) {
            rename(from, to);
        }
    }};
    std::string requests;
    for (int i = 0; i < 50; ++i) {
        requests += request("HEAD /a%20folder/inside") + request("HEAD /a%20folder/../../secret");
    }
    std::map<std::string, int> statuses;
    for (int i = 0; i < 40; ++i) {
        std::istringstream replies{repliesTo(requests)};
        for (std::string line; std::getline(replies, line);) {
            if (line.starts_with("HTTP/1.1 ")) {
                ++statuses[line.substr(9, 3)];
            }
        }
    }
    CHECK(statuses["200"] == 2000);
    CHECK(statuses["404"] == 2000);
}

TEST_CASE_FIXTURE(WebFixture, "the web server honours a range, and a date") {
    const Answer part = get("/ten.txt", "Range: bytes=2-4\r\n");
    CHECK(part.status + part.body == "206234");
    CHECK(part.headers.get("Content-Range") == "bytes 2-4/10");
    const Answer beyond = get("/ten.txt", "Range: bytes=10-\r\n");
    CHECK(beyond.status == "416");
    CHECK(beyond.headers.get("Content-Range") == "bytes */10");

    const std::string date = std::string{part.headers.get("Last-Modified").value()} + "\r\n";
    const std::string earlier = "Sun, 06 Nov 1994 08:49:37 GMT\r\n";
    CHECK(get("/ten.txt", "If-Modified-Since: " + date).status == "304");
    CHECK(get("/ten.txt", "If-Modified-Since: " + earlier).status == "200");
    CHECK(get("/ten.txt", "If-Unmodified-Since: " + date).status == "200");
    CHECK(get("/ten.txt", "If-Unmodified-Since: " + earlier).status == "412");
    CHECK(get("/ten.txt", "If-Match: \"a\"\r\n").status == "412");
    CHECK(get("/ten.txt", "If-Modified-Since: soon\r\n").status == "200");
    CHECK(get("/ten.txt", "If-None-Match: \"a\"\r\nIf-Modified-Since: " + date).status == "200");
    CHECK(get("/ten.txt", "Range: bytes=2-4\r\nIf-Range: " + date).status == "206");
    CHECK(get("/ten.txt", "Range: bytes=2-4\r\nIf-Range: " + earlier).status == "200");
}

TEST_CASE_FIXTURE(WebFixture, "a client that is still sending gets the status of each limit") {
    const std::string flood(4 * kMiB, 'x');
    CHECK(get("/" + flood).status == "414");
    CHECK(get("/", "Cookie: " + flood + "\r\n").status == "431");
    CHECK(answerTo(request("PUT /echo", "Content-Length: 4194304\r\n") + flood).status == "413");
    server.awaitNoConnections();
    CHECK(server.process().errors() == "");
}

TEST_CASE("the web server answers a slow request with 408, and closes an idle connection") {
    const WebFixture slow{{"--patience-ms", "50"}};
    Peer client{slow.server.address()};
    client.send("GET / HT");
    CHECK(client.receiveAll().starts_with("HTTP/1.1 408 "));
    WebFixture idle{{"--idle-ms", "50"}};
    CHECK(Peer{idle.server.address()}.receiveAll() == "");
    CHECK(idle.server.stop() == 0);
    CHECK(idle.server.process().errors() == "");
}

TEST_CASE_FIXTURE(WebFixture, "a hundred stuck downloads of 1 GiB take little memory and no CPU") {
    makeSparse("huge", std::size_t{1} << 30U);
    std::deque<Peer> clients;
    for (int i = 0; i < 100; ++i) {
        clients.emplace_back(server.address()).send(request("GET /huge"));
        clients.back().receive(256 * kKiB);
    }
    CHECK(get("/hello").body == "hello");
    server.awaitSleep();
    server.checkMemoryUnder(32 * kMiB);
    clients.clear();
    server.awaitNoConnections();
    CHECK(server.stop() == 0);
    CHECK(server.process().errors() == "");
}

TEST_CASE_FIXTURE(WebFixture, "a file that shrinks costs one connection") {
    makeSparse("huge", std::size_t{1} << 30U);
    Peer client{server.address()};
    client.send(request("GET /huge"));
    skipHead(client, "200");
    resize_file(site / "huge", 0);
    CHECK(endingSeenBy(client) == "a reset");
    CHECK(get("/huge").status == "200");
    server.awaitNoConnections();
}

TEST_CASE_FIXTURE(WebFixture, "a client that floods the web server and does not read is stopped") {
    const auto isStopped = [](Peer client, const std::string& one) {
        std::string many;
        while (many.size() < 64 * kKiB) {
            many += one;
        }
        return client.sendUntilStalled(many, 256 * kMiB, 300ms) < 256 * kMiB;
    };
    CHECK(isStopped(Peer{server.address()}, request("GET /chat")));
    CHECK(isStopped(Peer{server.address()}, request("GET /ten.txt")));
    CHECK(isStopped(webSocket("/echo"), frame(Final + Binary, pattern(1000))));
    server.checkMemoryUnder(32 * kMiB);
}

TEST_CASE_FIXTURE(WebFixture,
                  "a line of the chat goes to every other member, and to no other site") {
    Peer speaker = webSocket("/chat");
    Peer first = webSocket("/chat");
    Peer second = webSocket("/chat");
    speaker.send(frame(Final + Text, "olá") + frame(Final + Close, closing(1000)));
    CHECK(first.receive(6) == "\x81\x04olá");
    CHECK(second.receive(6) == "\x81\x04olá");
    CHECK(speaker.receiveAll() == "\x88\x02" + closing(1000));
    CHECK(get("/chat", kUpgradeHeaders + "Origin: http://other.h\r\n").status == "403");
    CHECK(server.stop() == 0);
    CHECK(first.receiveAll() == "\x88\x02" + closing(1001));
}

}  // namespace
}  // namespace eddy::testing
