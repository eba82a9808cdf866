#include "edge_reader.hpp"

#include <poll.h>

#include <deque>
#include <fstream>
#include <thread>

#include "testing/sleep_watch.hpp"
#include "testing/test.hpp"

namespace eddy::testing {
namespace {

struct EdgeFixture {
    /// A connection whose bytes and end are noted under `name`. `then` runs after each.
    Connection& add(const std::string& name, const std::function<void()>& then = [] {}) {
        Connection& connection = connections.emplace_back(Connection::open());
        reader.add(connection.ours, [this, name, then](std::string_view bytes) {
            then();
            heard.add(name + " " + (bytes.empty() ? "end" : std::string{bytes}));
        });
        return connection;
    }

    /// What `count` passes that do not wait bring, sorted within each pass.
    Lines passes(int count = 1) {
        Lines all;
        for (int i = 0; i < count; ++i) {
            reader.pass(0s);
            Lines lines = heard.take();
            std::ranges::sort(lines);
            all.insert(all.end(), lines.begin(), lines.end());
        }
        return all;
    }

    /// Whether a pass with a long timeout goes to sleep.
    bool passSleeps() {
        Connection& bell = add("bell");
        const SleepWatch watch;
        std::atomic<bool> returned{false};
        const std::jthread thread{[&] {
            watch.watchThisThread();
            reader.pass(600s);
            returned = true;
        }};
        bool slept = false;
        waitUntil("the pass slept or returned", [&] {
            slept = watch.sleepingFor().value_or(0) > 0;
            return slept || returned;
        });
        bell.peer.send("!");
        return slept;
    }

    Journal heard;
    std::deque<Connection> connections;
    ch01::EdgeReader reader{4};
};

TEST_SUITE_BEGIN("edge");

TEST_CASE_FIXTURE(EdgeFixture, "a socket is edge-triggered, and is registered only once") {
    Connection& a = add("A");
    std::ifstream info{"/proc/self/fdinfo/" + std::to_string(reader.fd())};
    std::string word;
    while (info >> word && word != "events:") {
    }
    std::uint32_t mask = 0;
    info >> std::hex >> mask;
    CHECK((mask & EPOLLET) != 0);

    const std::size_t before = callCount(Call::EpollCtl);
    a.arrive("abcdefgh");
    CHECK(passes(3) == Lines{"A abcd", "A efgh"});
    CHECK(callCount(Call::EpollCtl) == before);
}

TEST_CASE_FIXTURE(EdgeFixture, "a socket with much to say gets one turn in each pass") {
    add("A").arrive("aaaabbbbcc");
    add("B").arrive("x");
    CHECK(passes() == Lines{"A aaaa", "B x"});
    CHECK(passes() == Lines{"A bbbb"});
    CHECK(passes() == Lines{"A cc"});
}

TEST_CASE_FIXTURE(EdgeFixture, "a newcomer does not wait for another socket's backlog") {
    add("A").arrive("aaaabbbbcccc");
    Connection& b = add("B");
    passes();
    b.arrive("x");
    CHECK(passes() == Lines{"A bbbb", "B x"});
}

TEST_CASE_FIXTURE(EdgeFixture,
                  "more bytes for a socket that has a backlog earn it no second turn") {
    Connection& a = add("A");
    a.arrive("aaaabbbb");
    passes();
    a.peer.send("cccc");
    awaitUnread(a.ours.fd(), 8);
    CHECK(passes() == Lines{"A bbbb"});
    CHECK(passes(3) == Lines{"A cccc"});
}

TEST_CASE_FIXTURE(EdgeFixture, "a pass does not sleep while bytes are waiting") {
    add("A").arrive("aaaabbbb");
    passes();
    CHECK_FALSE_MESSAGE(passSleeps(), "the kernel does not report those bytes a second time");
}

TEST_CASE_FIXTURE(EdgeFixture, "a socket that has run dry is left alone, and the pass sleeps") {
    add("A").arrive("aaaa");
    CHECK(passes(2) == Lines{"A aaaa"});
    const std::size_t before = callCount(Call::Recv);
    passes(3);
    CHECK(callCount(Call::Recv) == before);
    CHECK(passSleeps());
}

TEST_CASE_FIXTURE(EdgeFixture, "an end that came with the last bytes is not missed") {
    Connection& a = add("A");
    a.peer.send("hi");
    a.peer.shutdownOutput();
    REQUIRE(waitFor(a.ours.fd(), POLLRDHUP));
    CHECK_MESSAGE(passes(4) == (Lines{"A hi", "A end"}), "both came in one edge");
}

TEST_CASE_FIXTURE(EdgeFixture, "a reset is an end, and its sink may close the socket") {
    Connection& a = add("A", [this] { connections.front().ours.close(); });
    a.peer.reset();
    REQUIRE(waitFor(a.ours.fd(), POLLHUP));
    CHECK(passes(3) == Lines{"A end"});
    CHECK(passSleeps());
}

TEST_CASE_FIXTURE(EdgeFixture,
                  "a socket that is removed is not read again, and can be added again") {
    Connection& a = add("A");
    a.arrive("aaaabbbb");
    passes();
    reader.remove(a.ours);
    reader.remove(a.ours);
    CHECK(passes(2).empty());
    reader.add(a.ours,
               [this](std::string_view bytes) { heard.add("again " + std::string{bytes}); });
    CHECK(passes(2) == Lines{"again bbbb"});
}

TEST_CASE_FIXTURE(EdgeFixture, "a sink may remove its own socket, and others that are ready") {
    const auto removeAll = [this] {
        for (const Connection& each : connections) {
            reader.remove(each.ours);
        }
    };
    for (const char* name : {"A", "B", "C"}) {
        add(name, removeAll).arrive("aaaabbbb");
    }
    CHECK_MESSAGE(passes(3).size() == 1, "and a sink must outlive its own call");
}

TEST_CASE_FIXTURE(EdgeFixture, "a sink may add sockets, whose bytes come in a later pass") {
    add("A", [this] {
        for (int i = 0; i < 30; ++i) {
            add("new").arrive("x");
        }
    }).arrive("a");
    CHECK(passes() == Lines{"A a"});
    CHECK(passes(2) == Lines(30, "new x"));
}

TEST_CASE_FIXTURE(EdgeFixture, "a pass has a turn for more sockets than one wait reports") {
    for (int i = 0; i < 300; ++i) {
        add("A").arrive("12345");
    }
    CHECK(passes() == Lines(300, "A 1234"));
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
