#include "requests.hpp"

#include <sstream>

#include <eddy/detail/messages.hpp>

#include "process/files.hpp"
#include "redis_peer.hpp"

namespace eddy::testing {
namespace {

using namespace std::string_literals;

// k is a key, v a value, n a number, w a client's name, t a lifetime, u a lifetime that is like no
// other, and c one of EXPIRE's conditions.
const Lines kShapes = splitLines(R"(PING
ping v
ECHO v
SET k v
set k n
SET k v NX
SET k v xx
SET k v EX t
SET k v px t
SET k n PX t NX
SET k v XX EX t
SET k v NX XX
SET k v NX NX
SET k v EX t EX t
SET k v EX t PX t
SETEX k t v
GET k
gEt k
DEL k
DEL k k k
EXISTS k
EXISTS k k k
INCR k
DECR k
INCRBY k n
DECRBY k n
APPEND k v
STRLEN k
MGET k k k
MSET k v
MSET k v k n
EXPIRE k t
PEXPIRE k t
EXPIRE k u c
PEXPIRE k u c
PEXPIRE k u c c
EXPIRE k -1 c
TTL k
PTTL k
DBSIZE
FLUSHALL
FLUSHALL async
FLUSHDB
SELECT 0
MULTI
MULTI
EXEC
EXEC
EXEC
EXEC
DISCARD
HELLO 2
HELLO 3
HELLO n
HELLO 3 AUTH default v
AUTH default v
CLIENT SETNAME w
CLIENT GETNAME
CLIENT k
CONFIG GET appendonly
CONFIG GET APPENDONLY app*only
NONSENSE k
)");

const Lines kNumbers{"0",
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

}  // namespace

Lines Requests::next() {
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

std::string Requests::bytesOf(const Lines& words) {
    std::string line;
    for (const std::string& word : words) {
        line += quote(word) + " ";
    }
    return below(4) == 0 ? line + "\r\n" : ch12::encode(words);
}

std::string Requests::globLike(std::string_view name) {
    std::string glob = pick({"*", "?", "[a-z]", "*[^b]"});
    for (const char letter : name.substr(1)) {
        const std::string plain{letter};
        glob += below(2) == 0 ? plain
                              : pick({"*", "*", "?", "", "\\" + plain, "[" + plain + "x]", "[^n]",
                                      "[a-n]", "[Z-E]", plain + "*", "*" + plain});
    }
    return glob;
}

std::string Requests::fill(const std::string& part) {
    if (part == "k") {
        return pick({"a", "b", "A", "", "é", "x\0y\r\n"s});
    }
    if (part == "w") {  // with no NUL, on which versions of Redis disagree
        return pick({"a", "b", "", "é", "x y", "x\r\n"});
    }
    if (part == "v") {
        return below(2) == 0 ? pick(kNumbers) : pick({"", "text", "\0\xff\r\n"s, pattern(3000)});
    }
    if (part == "t") {
        // As milliseconds, the last overflows only if the clock counts from 1970.
        return pick({"50000000", "90000000", "50000000", "90000000", "0", "-1",
                     "-9223372036854775808", "9223372036854775807", "9223372036854775808", "1e9",
                     "", "9223372000000000000"});
    }
    if (part == "u") {  // between two equal lifetimes, GT and LT would depend on the clock
        return std::to_string(100 + (++lifetimes_ * 389 % 1009)) + "000000";
    }
    if (part == "c") {
        return pick({"NX", "xx", "GT", "lt"});
    }
    return part == "n" ? pick(kNumbers) : part;
}

}  // namespace eddy::testing
