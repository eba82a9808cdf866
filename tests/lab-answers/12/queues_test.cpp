#include "queues.hpp"

#include <deque>

#include "probe.hpp"
#include "request_decoder.hpp"
#include "session.hpp"
#include "testing/intrusion.hpp"

namespace eddy::testing {
namespace {

/// A connection with a loop of its own, which runs only when the test uses it.
struct QueueClient : EmbeddedChannel {
    QueueClient(ch12::Queues& queues, ch12::Store& store)
        : EmbeddedChannel{
              std::make_shared<ch12::RequestDecoder>(), std::make_shared<HoldWhileUnwritable>(),
              std::make_shared<ch12::QueueCommands>(queues), std::make_shared<ch12::Session>(store),
              std::make_shared<CloseAfterLastReply>()} {}

    /// Sends `lines`, and returns what has been sent back, with a space for each CRLF.
    std::string say(const std::string& lines) {
        peerSends(bytesOf(lines + "\n"));
        return heard();
    }

    std::string heard() {
        runPendingTasks();
        std::string text = sentBy(*this);
        std::erase(text, '\r');
        std::ranges::replace(text, '\n', ' ');
        return text;
    }
};

struct QueuesFixture {
    ch12::Store store{kMiB};
    ch12::Queues queues;
    QueueClient producer{queues, store};
    QueueClient first{queues, store};
    QueueClient second{queues, store};
};

TEST_SUITE_BEGIN("queues");

TEST_CASE_FIXTURE(QueuesFixture,
                  "each queue gives its own values, oldest first, and then is forgotten") {
    CHECK(producer.say("PUT q a\nput other x\nPuT q b") == "+OK +OK +OK ");
    CHECK(queues.size() == 2);
    CHECK(first.say("TAKE q 0\ntake q 5\nTAKE other 0\nTAKE q 0") == "$1 a $1 b $1 x $-1 ");
    CHECK(queues.size() == 0);
}

TEST_CASE_FIXTURE(QueuesFixture, "its replies keep their place among the Session's") {
    CHECK(first.say("PING\nPUT q a\n\nECHO b\nTAKE q 0\nPING\n*x\r")
              .starts_with("+PONG +OK $1 b $1 a +PONG -ERR"));
}

TEST_CASE_FIXTURE(QueuesFixture, "a wrong request is an error, and nothing more") {
    for (const char* line :
         {"PUT q", "PUT q a b", "TAKE", "TAKE q", "TAKE q soon", "TAKE q -1", "TAKE q 3600001"}) {
        INFO(std::string{line});
        CHECK(first.say(line).starts_with("-ERR"));
    }
    CHECK(queues.size() == 0);
    CHECK(first.say("PING") == "+PONG ");
}

TEST_CASE_FIXTURE(QueuesFixture,
                  "a client that waits has its earlier replies, and its later requests wait too") {
    CHECK(first.say("PING\nTAKE q 1000\nSET k v") == "+PONG ");
    CHECK(producer.say("GET k\nPUT q a") == "$-1 +OK ");
    CHECK(first.heard() == "$1 a +OK ");
}

TEST_CASE_FIXTURE(QueuesFixture, "those who wait are served in order, and nobody jumps the line") {
    second.say("TAKE q 1000");
    first.say("TAKE q 1000");
    CHECK(producer.say("PUT q a\nPUT q b\nTAKE q 0") == "+OK +OK $-1 ");
    CHECK(first.heard() == "$1 b ");
    CHECK(second.heard() == "$1 a ");
}

TEST_CASE_FIXTURE(QueuesFixture, "a wait ends at its time, and takes nothing afterwards") {
    first.say("TAKE q 1000\nPING");
    first.advanceTimeBy(999ms);
    CHECK(first.heard().empty());
    first.advanceTimeBy(1ms);
    CHECK(first.heard() == "$-1 +PONG ");
    CHECK(queues.size() == 0);
}

TEST_CASE_FIXTURE(QueuesFixture, "the time of a wait that was answered does not end the next") {
    first.say("TAKE q 1000\nTAKE q 5000");
    producer.say("PUT q a");
    CHECK(first.heard() == "$1 a ");
    first.advanceTimeBy(4s);
    CHECK(first.heard().empty());
}

TEST_CASE_FIXTURE(QueuesFixture, "a value that meets a time-out goes to exactly one client") {
    first.channel().eventLoop().schedule([this] { producer.say("PUT q a"); }, 1s);
    first.say("TAKE q 1000\nTAKE other 5000");
    first.advanceTimeBy(1s);
    const std::string waited = first.heard();
    const std::string both = waited + second.say("TAKE q 0");
    CHECK((both == "$1 a $-1 " || both == "$-1 $1 a "));
}

TEST_CASE_FIXTURE(QueuesFixture, "a client that closes leaves the line") {
    first.say("TAKE q 1000\nPUT other x");
    first.finish();
    CHECK(queues.size() == 0);
}

TEST_CASE_FIXTURE(QueuesFixture, "a client whose handler is removed leaves the line") {
    first.say("TAKE q 1000");
    first.pipeline().remove("QueueCommands#0");
    first.runPendingTasks();
    producer.say("PUT q a");
    CHECK(second.say("TAKE q 0") == "$1 a ");
}

#ifndef EDDY_THREAD_SANITIZER
TEST_CASE("two loops that start one queue at the same moment lose no value") {
    struct Paged final : OnOwnPages {
        ch12::Queues queues;
    };
    const auto paged = std::make_unique<Paged>();
    ch12::Store store{kMiB};
    QueueClient client{paged->queues, store};
    {
        const Intrusion rival{*paged, [&] { QueueClient{paged->queues, store}.say("PUT q a"); }};
        client.say("PUT q a");
    }
    CHECK(client.say("TAKE q 0\nTAKE q 0") == "$1 a $1 a ");
    CHECK(paged->queues.size() == 0);
}
#endif

TEST_CASE_FIXTURE(QueuesFixture, "a value whose client closes while it is on its way is not lost") {
    first.say("TAKE q 1000");
    SUBCASE("it goes to the next who waits") {
        second.say("TAKE q 1000");
        producer.say("PUT q a");
        first.finish();
        CHECK(second.heard() == "$1 a ");
    }
    SUBCASE("it goes back to the front") {
        producer.say("PUT q a\nPUT q b");
        first.finish();
        CHECK(second.say("TAKE q 0\nTAKE q 0") == "$1 a $1 b ");
    }
}

TEST_CASE_FIXTURE(QueuesFixture, "a graceful close waits for the answer") {
    first.say("TAKE q 1000");
    closeGracefully(first.channel(), 1min);
    CHECK(first.heard().empty());
    producer.say("PUT q a");
    CHECK(first.heard() == "$1 a ");
    CHECK(first.ending() == EmbeddedChannel::Ending::EndOfStream);
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
