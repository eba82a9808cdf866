#include "command_fixture.hpp"
#include "limits.hpp"

namespace eddy::testing {
namespace {

using namespace ch12;

struct TransactionFixture : CommandFixture {
    TransactionFixture() { run({"MULTI"}); }

    /// Sends one command `count` times, and says how many of them were queued.
    std::size_t queue(const std::vector<std::string_view>& words, std::size_t count = 1) {
        std::size_t queued = 0;
        for (std::size_t i = 0; i < count; ++i) {
            runCommand(words, keys, client, replies);
            queued += replies.take().view() == "+QUEUED\r\n" ? 1U : 0U;
        }
        return queued;
    }
};

TEST_CASE_FIXTURE(TransactionFixture,
                  "nothing runs until EXEC, and then all of it does, in order") {
    CHECK(run({"SET", "k", "a"}) == "+QUEUED");
    CHECK(run({"APPEND", "k", "b"}) == "+QUEUED");
    CHECK(run({"GET", "k"}) == "+QUEUED");
    CHECK(keys.size() == 0);
    CHECK(run({"EXEC"}) == "*3\r\n+OK\r\n:2\r\n$2\r\nab");
    CHECK_MESSAGE(run({"PING"}) == "+PONG", "EXEC ends the transaction");
}

TEST_CASE_FIXTURE(TransactionFixture, "an empty transaction gives an empty array, once") {
    CHECK(run({"EXEC"}) == "*0");
    CHECK(run({"EXEC"}) == "-ERR EXEC without MULTI");
}

TEST_CASE_FIXTURE(TransactionFixture, "a queued command outlives the request that brought it") {
    std::string word = "first";
    run({"ECHO", word});
    word = "other";
    CHECK(run({"EXEC"}) == "*1\r\n$5\r\nfirst");
}

TEST_CASE_FIXTURE(TransactionFixture,
                  "a command that fails in EXEC stops nothing, and undoes none") {
    run({"SET", "a", "1"});
    run({"SET", "b", "2", "nonsense"});
    run({"SET", "c", "3"});
    CHECK(run({"EXEC"}) == "*3\r\n+OK\r\n-ERR syntax error\r\n+OK");
    CHECK(keys.size() == 2);
}

TEST_CASE_FIXTURE(TransactionFixture,
                  "after a refused command, EXEC runs nothing and still ends it") {
    for (const std::vector<std::string_view>& refused :
         {std::vector<std::string_view>{"NONSENSE"}, {"GET"}, {"CLIENT", "WHO"}, {"MULTI", "x"}}) {
        INFO("the refused command starts with ", refused.front());
        run({"SET", "before", "v"});
        CHECK(run(refused).starts_with("-ERR"));
        CHECK(run({"SET", "after", "v"}) == "+QUEUED");
        CHECK(run({"EXEC"}).starts_with("-EXECABORT "));
        CHECK(keys.size() == 0);
        REQUIRE(run({"MULTI"}) == "+OK");
    }
}

TEST_CASE_FIXTURE(TransactionFixture,
                  "an EXEC with arguments ends the transaction, and runs none") {
    run({"SET", "k", "v"});
    CHECK(run({"EXEC", "now"}).starts_with("-EXECABORT "));
    CHECK(run({"GET", "k"}) == "$-1");
    CHECK(run({"EXEC", "now"}).starts_with("-EXECABORT "));
}

TEST_CASE_FIXTURE(TransactionFixture, "the queue takes its limit of commands, and no more") {
    CHECK(queue({"GET", "k"}, kMaxQueuedCommands) == kMaxQueuedCommands);
    CHECK(contains(run({"GET", "k"}), "the limit is 262144"));
    CHECK(run({"EXEC"}).starts_with("-EXECABORT "));
}

TEST_CASE_FIXTURE(TransactionFixture, "the queue takes its limit of bytes, and no more") {
    const std::string word(kMiB - 4, 'x');  // with its length, 1 MiB
    CHECK(queue({"ECHO", word}, 32) == 32);
    CHECK(contains(run({"ECHO", ""}), "the limit is 33554432"));
    CHECK_MESSAGE(queue({"ECHO", word}, 33) == 33, "a spoiled transaction keeps nothing");
    CHECK(run({"EXEC"}).starts_with("-EXECABORT "));
}

TEST_CASE_FIXTURE(TransactionFixture,
                  "once the reply is too large, reads fail and writes still run") {
    keys.set("large", std::string(kMiB, 'x'));
    queue({"GET", "large"}, 34);
    run({"SET", "k", "v"});
    const std::string refusal = "-ERR too many bytes in one reply: the limit is 33554432\r\n";
    const std::string reply = run({"EXEC"});
    const std::size_t oneValue = std::string_view{"$1048576\r\n\r\n"}.size() + kMiB;
    CHECK(reply.substr(0, 5) == "*35\r\n");
    CHECK(reply.substr(5 + (32 * oneValue), 200) == refusal + refusal + "+OK");
    CHECK(keys.size() == 2);
}

TEST_CASE_FIXTURE(TransactionFixture, "earlier replies in the batch do not count against EXEC's") {
    run({"PING"});
    replies.bytes(std::string(kMaxReplyBytes, 'x'));
    CHECK(run({"EXEC"}).ends_with("*1\r\n+PONG"));
}

TEST_CASE_FIXTURE(TransactionFixture, "a second MULTI is an error that spoils nothing") {
    run({"PING"});
    CHECK(run({"MULTI"}) == "-ERR MULTI calls can not be nested");
    CHECK(run({"EXEC"}) == "*1\r\n+PONG");
}

TEST_CASE_FIXTURE(TransactionFixture, "DISCARD forgets the queue, and that it was spoiled") {
    run({"SET", "k", "v"});
    run({"NONSENSE"});
    CHECK(run({"DISCARD"}) == "+OK");
    CHECK(run({"DISCARD"}) == "-ERR DISCARD without MULTI");
    run({"MULTI"});
    CHECK(run({"EXEC"}) == "*0");
    CHECK(keys.size() == 0);
}

TEST_CASE_FIXTURE(TransactionFixture, "a queued lifetime counts from EXEC") {
    run({"SETEX", "k", "10", "v"});
    keys.setTime(60s);
    run({"EXEC"});
    CHECK(run({"TTL", "k"}) == ":10");
}

TEST_CASE_FIXTURE(TransactionFixture, "QUIT and an HTTP request are not queued") {
    for (const char* name : {"QUIT", "POST", "Host:"}) {
        client.quitting = false;
        run({name});
        CHECK(client.quitting);
    }
}

}  // namespace
}  // namespace eddy::testing
