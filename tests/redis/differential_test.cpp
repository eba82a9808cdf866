// Sends chapter 12's server and redis-server the same requests, and compares their replies.

#include <random>

#include <eddy/detail/messages.hpp>

#include "redis_peer.hpp"
#include "redis_server.hpp"

namespace eddy::testing {
namespace {

using ch12::encode;
using ch12::RedisPeer;
using namespace std::string_literals;

/// Random requests over a few keys. Lifetimes are either over or hours long, so that no reply
/// depends on when a request arrives, other than the figure in a TTL.
class Requests {
public:
    explicit Requests(unsigned seed) : random_{seed} {}

    Lines next() {
        std::istringstream shape{pick(kShapes)};
        Lines words;
        for (std::string part; shape >> part;) {
            words.push_back(fill(part));
        }
        if (below(15) == 0) {
            words.emplace_back("extra");
        } else if (below(15) == 0 && words.size() > 1) {
            words.pop_back();
        }
        return words;
    }

    /// The request as an array, or now and then as a line.
    std::string bytesOf(const Lines& words) {
        std::string line;
        for (const std::string& word : words) {
            line += quote(word) + " ";
        }
        return below(4) == 0 ? line + "\r\n" : encode(words);
    }

private:
    std::size_t below(std::size_t limit) { return random_() % limit; }
    const std::string& pick(const Lines& choices) { return choices[below(choices.size())]; }

    std::string fill(const std::string& part) {
        if (part == "k") {
            return pick({"a", "b", "A", "", "é", "x\0y\r\n"s});
        }
        if (part == "v") {
            return below(2) == 0 ? pick(kNumbers)
                                 : pick({"", "text", "\0\xff\r\n"s, pattern(3000)});
        }
        if (part == "t") {
            return pick({"50000000", "90000000", "0", "-1", "-9223372036854775808",
                         "9223372036854775807", "9223372036854775808", "1e9", ""});
        }
        return part == "n" ? pick(kNumbers) : part;
    }

    inline static const Lines kNumbers{"0",
                                       "1",
                                       "-1",
                                       "41",
                                       "-0",
                                       "007",
                                       "+1",
                                       " 1",
                                       "1 ",
                                       "1.5",
                                       "-",
                                       "9223372036854775807",
                                       "9223372036854775806",
                                       "-9223372036854775808",
                                       "9223372036854775808"};

    inline static const Lines kShapes{"PING",
                                      "ping v",
                                      "ECHO v",
                                      "SET k v",
                                      "set k n",
                                      "SET k v NX",
                                      "SET k v xx",
                                      "SET k v EX t",
                                      "SET k v px t",
                                      "SET k n PX t NX",
                                      "SET k v XX EX t",
                                      "SET k v NX XX",
                                      "SET k v NX NX",
                                      "SET k v EX t EX t",
                                      "SET k v EX t PX t",
                                      "GET k",
                                      "gEt k",
                                      "DEL k",
                                      "DEL k k k",
                                      "EXISTS k",
                                      "EXISTS k k k",
                                      "INCR k",
                                      "DECR k",
                                      "INCRBY k n",
                                      "DECRBY k n",
                                      "APPEND k v",
                                      "STRLEN k",
                                      "MGET k k k",
                                      "MSET k v",
                                      "MSET k v k n",
                                      "EXPIRE k t",
                                      "PEXPIRE k t",
                                      "TTL k",
                                      "PTTL k",
                                      "DBSIZE",
                                      "FLUSHALL",
                                      "FLUSHALL async",
                                      "SELECT 0",
                                      "CLIENT SETNAME k",
                                      "CLIENT GETNAME",
                                      "CONFIG GET appendonly",
                                      "NONSENSE k"};

    std::mt19937 random_;
};

/// An error as its class, and a time to live to the nearest million milliseconds.
std::string comparable(const Lines& request, const std::string& reply) {
    if (reply.starts_with("-")) {
        return reply.substr(0, reply.find(' '));
    }
    if (request.front().ends_with("TTL") && !reply.starts_with(":-")) {
        const long long millis =
            std::stoll(reply.substr(1)) * (request.front() == "TTL" ? 1000 : 1);
        return "about " + std::to_string((millis + 500'000) / 1'000'000);
    }
    return quote(reply);
}

struct BothServers {
    RedisServer redis;
    Server eddy{12, {"--workers", "2"}};
};

TEST_CASE_FIXTURE(BothServers, "random pipelined requests get the same replies as from Redis") {
    for (unsigned seed = 1; seed <= 200; ++seed) {
        Requests random{seed};
        std::vector<Lines> requests{{"FLUSHALL"}};
        std::generate_n(std::back_inserter(requests), 150, [&random] { return random.next(); });
        std::string bytes;
        for (const Lines& request : requests) {
            bytes += random.bytesOf(request);
        }
        RedisPeer theirs{redis.address()};
        RedisPeer ours{eddy.address()};
        theirs.peer().send(bytes);
        ours.peer().send(bytes);
        for (const Lines& request : requests) {
            INFO("seed ", seed, ", request ", quote(encode(request)));
            REQUIRE(comparable(request, ours.reply()) == comparable(request, theirs.reply()));
        }
    }
}

TEST_CASE_FIXTURE(BothServers, "odd and malformed requests get the same bytes as from Redis") {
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
