// What every demo's command line promises.

#include <csignal>
#include <numeric>

#include <nlohmann/json.hpp>

#include <eddy/io_uring.hpp>

#include "process/files.hpp"
#include "server.hpp"
#include "testing/connection.hpp"

namespace eddy::testing {
namespace {

/// Chapter 14 needs OpenSSL to be built, and 16 needs io_uring to serve.
std::vector<int> chaptersThatRun() {
    std::vector<int> chapters(17);
    std::iota(chapters.begin(), chapters.end(), 0);
    std::erase_if(chapters, [](int chapter) {
        return (chapter == 14 && EDDY_HAS_TLS == 0) || (chapter == 16 && !IoUring::isAvailable());
    });
    return chapters;
}

/// The flags without which a chapter cannot serve. The proxy's target is never connected to.
Lines requiredFlags(int chapter, const Socket& target) {
    return chapter == 8 ? Lines{"--target", target.localAddress().toString()} : Lines{};
}

void checkOneLineFailure(const Command& command, const std::string& cause) {
    const Process process{command};
    const std::optional<int> status = process.wait(kPatience);
    INFO("it said: ", process.errors());
    CHECK((status == 1 || status == 2));
    CHECK(process.output().empty());
    CHECK(splitLines(process.errors()).size() == 1);
    CHECK(contains(process.errors(), cause));
}

TEST_CASE("each demo shows a problem and its cure on one screen, with no colour in a pipe") {
    for (const int chapter : chaptersThatRun()) {
        const Process process{demo(chapter)};
        const std::optional<int> status = process.wait(4 * kPatience);
        const std::string output = process.output();
        INFO(output, process.errors());
        CHECK(status == 0);
        CHECK(process.errors().empty());
        CHECK(output.find("The problem: ") < output.find("The cure: "));
        CHECK(contains(output, "The cure: "));
        CHECK(splitLines(output).back().starts_with("Next: "));
        CHECK(splitLines(output).size() <= 40);
        for (const char* unwanted : {"\x1b", "WRONG", "LOST"}) {
            CHECK_FALSE(contains(output, unwanted));
        }
    }
}

TEST_CASE("SIGINT and SIGTERM end each server with status 0") {
    const Socket target = Socket::listeningOn(loopback());
    for (const int chapter : chaptersThatRun()) {
        for (const int signal : {SIGINT, SIGTERM}) {
            CAPTURE(chapter);
            Server server{chapter, requiredFlags(chapter, target)};
            CHECK(server.stop(signal) == 0);
            CHECK(server.process().errors() == "");
        }
    }
}

TEST_CASE("a busy port gives one line that names it") {
    const Socket busy = Socket::listeningOn(loopback());
    for (const int chapter : chaptersThatRun()) {
        Lines flags = requiredFlags(chapter, busy);
        flags.insert(flags.begin(),
                     {"serve", "--port", std::to_string(busy.localAddress().port())});
        checkOneLineFailure(demo(chapter, flags),
                            busy.localAddress().toString() + ": Address already in use");
    }
}

TEST_CASE("a bad flag gives one line that names it") {
    checkOneLineFailure(demo(1, {"--nonsense"}), "--nonsense");
    checkOneLineFailure(demo(2, {"--io-ratio", "0"}), "from 1 to 100");
    checkOneLineFailure(demo(2, {"--io-ratio", "half"}), "\"half\"");
    checkOneLineFailure(demo(4, {"serve", "--workers", "-1"}), "--workers");
    checkOneLineFailure(demo(5, {"serve", "--port", "65536"}), "--port");
    checkOneLineFailure(demo(8, {"serve", "--port", "0"}), "--target");
    checkOneLineFailure(demo(8, {"serve", "--target", "nowhere"}), "HOST:PORT");
    checkOneLineFailure(demo(13, {"serve", "--root", "/no/such"}), "/no/such: No such file");
    checkOneLineFailure(demo(12, {"serve", "--transport", "kqueue"}), "{epoll,uring}");
    checkOneLineFailure(demo(13, {"serve", "--root", ""}), "--root");
    checkOneLineFailure(demo(1, {"--trace", "/dev/null/trace"}), "/dev/null/trace");
}

TEST_CASE("a bad certificate or key gives one line" * doctest::skip(EDDY_HAS_TLS == 0)) {
    const std::string text = EDDY_SOURCE_DIR "/LICENSE";
    checkOneLineFailure(demo(14, {"serve", "--cert", text}), "both --cert and --key");
    checkOneLineFailure(demo(14, {"serve", "--cert", text, "--key", "/no/such"}), "/no/such");
    checkOneLineFailure(demo(14, {"serve", "--cert", text, "--key", text}), "no certificate");
}

TEST_CASE("a server listens on IPv6" * doctest::skip(!hasIpv6())) {
    for (const int chapter : {1, 4, 7}) {
        const Server server{chapter, {"--host", "::1"}};
        CHECK(server.address().host() == "::1");
        CHECK(Peer{server.address()}.roundTrip("six") == "six");
    }
}

TEST_CASE("a trace is complete after Ctrl-C, in a server and in the middle of a demo") {
    const TemporaryFolder folder;
    const std::string served = folder.path() / "served.json";
    Server server{7, {"--trace", served}};
    CHECK(Peer{server.address()}.roundTrip("hello") == "hello");
    CHECK(server.stop(SIGINT) == 0);
    CHECK(contains(nlohmann::json::parse(readFile(served)).dump(), "channelRead"));

    const std::string played = folder.path() / "played.json";
    const Process play{demo(11, {"--trace", played})};
    waitUntil("the demo had begun", [&] { return contains(play.output(), "The problem"); });
    play.signal(SIGINT);
    const std::optional<int> status = play.wait(kPatience);
    CHECK((status == 128 + SIGINT || status == 0));  // on a busy machine it may have ended first
    CHECK(contains(nlohmann::json::parse(readFile(played)).dump(), "The problem"));
}

TEST_CASE("--trace - follows a connection from the boss to a handler on its worker") {
    Server server{5, {"--workers", "1", "--trace", "-"}};
    CHECK(Peer{server.address()}.roundTrip("hello") == "hello");
    CHECK(server.stop() == 0);

    const Lines trace = splitLines(server.process().errors());
    const auto has = [&trace](std::string_view thread, std::string_view event) {
        return std::ranges::any_of(trace, [&](const std::string& line) {
            return contains(line, thread) && contains(line, event);
        });
    };
    CHECK(has("boss-0", "accept channel=1 connections=1"));
    CHECK(has("worker-0", "register0 channel=2"));
    CHECK(has("worker-0", "channelRead channel=2 handler=Echo#0"));
    CHECK(splitLines(server.process().output()).size() == 1);
}

}  // namespace
}  // namespace eddy::testing
