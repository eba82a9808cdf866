// Sends chapter 12's server and redis-server the same requests, and compares their replies.

#include <eddy/detail/messages.hpp>

#include "redis_peer.hpp"
#include "redis_server.hpp"
#include "requests.hpp"

namespace eddy::testing {
namespace {

using ch12::encode;
using ch12::RedisPeer;
using namespace std::string_literals;

/// An error as its class, a time to live to the nearest million milliseconds, and a greeting as
/// its type and its protocol.
std::string comparable(const Lines& request, const std::string& reply) {
    if (reply.starts_with("-")) {
        return reply.substr(0, reply.find(' '));
    }
    if (request.front().ends_with("TTL") && !reply.starts_with(":-")) {
        const long long millis =
            std::stoll(reply.substr(1)) * (request.front() == "TTL" ? 1000 : 1);
        return "about " + std::to_string((millis + 500'000) / 1'000'000);
    }
    if (request.front() == "HELLO") {
        return quote(reply.substr(0, reply.find('\n')) + reply.substr(reply.find("proto"), 9));
    }
    return quote(reply);
}

/// Reads one server's replies, and follows its transactions so as to know what EXEC's answer.
class Transcript {
public:
    explicit Transcript(const SocketAddress& server) : client_{server} {}

    void send(std::string_view bytes) { client_.peer().send(bytes); }

    std::string replyTo(const Lines& request) {
        if (request.front() == "EXEC") {
            return replyToExec();
        }
        std::string reply = client_.reply();
        if (reply == "+QUEUED\r\n") {
            queued_.push_back(request);
            return reply;
        }
        if (request.front() == "MULTI" && reply == "+OK\r\n") {
            queued_.clear();
        }
        return comparable(request, reply);
    }

private:
    std::string replyToExec() {
        const std::string header = client_.line();
        std::string shown = comparable({"EXEC"}, header);
        for (std::size_t i = 0; header.starts_with("*") && i < queued_.size(); ++i) {
            shown += ", " + comparable(queued_[i], client_.reply());
        }
        return shown;
    }

    RedisPeer client_;
    std::vector<Lines> queued_;
};

struct AllServers {
    RedisServer redis{"redis-server"};
    RedisServer newestRedis{kNewest + "redis-server"};
    Server eddy{12, {"--workers", "2"}};
};

/// One connection to each server.
struct Comparison {
    explicit Comparison(const AllServers& servers)
        : ours{servers.eddy.address()},
          theirs{servers.redis.address()},
          newest{servers.newestRedis.address()} {}

    void send(std::string_view bytes) {
        ours.send(bytes);
        theirs.send(bytes);
        newest.send(bytes);
    }

    void requireSameReplyTo(const Lines& request) {
        INFO("request ", quote(encode(request)));
        const std::string reply = ours.replyTo(request);
        REQUIRE(reply == theirs.replyTo(request));
        REQUIRE(reply == newest.replyTo(request));
    }

    Transcript ours;
    Transcript theirs;
    Transcript newest;
};

TEST_CASE_FIXTURE(AllServers, "random pipelined requests get the same replies as from Redis") {
    for (unsigned seed = 1; seed <= 400; ++seed) {
        CAPTURE(seed);
        Requests random{seed};
        std::vector<Lines> requests{{"FLUSHALL"}, {"HELLO", seed % 2 == 0 ? "2" : "3"}};
        std::generate_n(std::back_inserter(requests), 150, [&random] { return random.next(); });
        std::string bytes;
        for (const Lines& request : requests) {
            bytes += random.bytesOf(request);
        }
        Comparison comparison{*this};
        comparison.send(bytes);
        for (const Lines& request : requests) {
            comparison.requireSameReplyTo(request);
        }
    }
}

// One at a time, since Redis 8.8 gives no reply to a wrong user behind a reply that is still
// unsent.
TEST_CASE_FIXTURE(AllServers, "handshakes and other rare requests get the same replies too") {
    const std::vector<Lines> requests{{"AUTH", "root", "x"},
                                      {"HELLO", "3", "SETNAME", "two words"},
                                      {"HELLO", "3", "AUTH", "root", "x", "SETNAME", "one"},
                                      {"CLIENT", "GETNAME"},
                                      {"HELLO", "3", "SETNAME", "one", "AUTH", "default", "x"},
                                      {"CLIENT", "GETNAME"},
                                      {"HELLO", "3", "SETNAME", ""},
                                      {"CLIENT", "GETNAME"},
                                      {"CLIENT", "MAINT_NOTIFICATIONS", "ON"},
                                      {"COMMAND", "DOCS", "nonsense"},
                                      {"EXPIRE", "k", "9223372000000000"},
                                      {"SETEX", "k", "9223372000000000", "v"},
                                      {"MULTI"},
                                      {"QUIT"}};
    Comparison comparison{*this};
    for (const Lines& request : requests) {
        comparison.send(encode(request));
        comparison.requireSameReplyTo(request);
    }
}

TEST_CASE_FIXTURE(AllServers, "random globs match a setting when they do in Redis") {
    RedisPeer ours{eddy.address()};
    RedisPeer theirs{redis.address()};
    Requests random{1};
    for (int i = 0; i < 1000; ++i) {
        const Lines request{"CONFIG", "GET", random.globLike("appendonly")};
        INFO(request.back());
        REQUIRE(contains(ours.call(request), "\nappendonly\r") ==
                contains(theirs.call(request), "\nappendonly\r"));
    }
}

TEST_CASE_FIXTURE(AllServers, "odd and malformed requests get the same bytes as from Redis") {
    for (const char* bytes : {"\r\n\n  \r\n",
                              "*0\r\n",
                              "*-3\r\n",
                              "ECHO a\"b c\"\n",
                              "ECHO 'a\\'b\\n'\r\n",
                              "ECHO \"\\x4g\\x41\\q\"\r\n",
                              "ECHO \"a\r\n",
                              "ECHO 'a'b\r\n",
                              "*x\r\n",
                              "*01\r\n",
                              "*1\r\n+PING\r\n",
                              "*1\r\n$-1\r\n",
                              "*1\r\n$x\r\n",
                              "GET\r\n",
                              "nonsense a b\r\n",
                              "SET k v EX 0\r\n",
                              "SET k v EX\r\n",
                              "INCRBY k x\r\n",
                              "MSET a b c\r\n",
                              "EXEC\r\nDISCARD\r\nMULTI\r\nMULTI\r\nPING a b\r\nEXEC\r\n",
                              "SETEX k 0 v\r\n",
                              "PEXPIRE k 9223372000000000000\r\n",
                              "HELLO 4\r\n",
                              "QUIT now\r\n"}) {
        const auto answerOf = [bytes](const SocketAddress& address) {
            Peer client{address};
            client.send("PING\r\n"s + bytes + "QUIT\r\n");
            return quote(client.receiveAll());
        };
        INFO(quote(bytes));
        CHECK(answerOf(eddy.address()) == answerOf(redis.address()));
    }
}

}  // namespace
}  // namespace eddy::testing
