#include "spy.hpp"

namespace eddy::testing {
namespace {

TEST_SUITE_BEGIN("dispatch");

TEST_CASE_FIXTURE(SelectorFixture, "a key is handled in the order connect, write, read") {
    add("A", Ops::Read | Ops::Write | Ops::Connect)->connection.arrive("x");
    CHECK(pass() == Lines{"A connect", "A write", "A read"});
}

TEST_CASE_FIXTURE(SelectorFixture, "only what is ready is handled, and an accept is a read") {
    add("A", Ops::Read | Ops::Write);
    CHECK(pass() == Lines{"A write"});
    selector.keys()[0].cancel();
    add("B", Ops::Accept)->connection.arrive("x");
    CHECK(pass() == Lines{"B read"});
}

TEST_CASE_FIXTURE(SelectorFixture, "the connect interest is gone before its callback runs") {
    const auto a = add("A", Ops::Connect | Ops::Read);
    a->then = [&](const std::string&) { calls.add(toString(a->key.interestOps())); };
    CHECK(pass() == Lines{"A connect", "read"});
    CHECK(pass().empty());
}

TEST_CASE_FIXTURE(SelectorFixture,
                  "a callback that closes or pauses its key stops the later ones") {
    const auto a = add("A", Ops::Read | Ops::Write);
    a->connection.arrive("x");
    SUBCASE("closes") {
        a->then = [&](const std::string&) { a->closeNow(); };
        CHECK(pass() == Lines{"A write", "A close"});
    }
    SUBCASE("pauses") {
        a->then = [&](const std::string&) { a->key.setInterestOps(Ops::Write); };
        CHECK(pass() == Lines{"A write"});
    }
}

TEST_CASE_FIXTURE(SelectorFixture, "a socket that gets a closed one's number sees nothing of it") {
    Spy* a = add("A", Ops::Read).get();
    Spy* b = add("B", Ops::Read).get();
    a->connection.arrive("x");
    b->connection.arrive("x");
    const auto c = std::make_shared<Spy>("C", calls);
    FileDescriptor reused;
    a->then = [&](const std::string&) {
        const int number = b->connection.ours.fd();
        b->closeNow();
        reused = FileDescriptor{::dup2(c->connection.ours.fd(), number)};
        selector.registerKey(number, c).setInterestOps(Ops::Read);
    };
    CHECK(pass() == Lines{"A read", "B close"});
}

TEST_CASE_FIXTURE(SelectorFixture,
                  "an attachment that closes itself lives to the end of the pass") {
    const std::weak_ptr<Spy> weak = add("A", Ops::Write);
    weak.lock()->then = [&, a = weak.lock().get()](const std::string&) {
        a->closeNow();
        calls.add(weak.expired() ? "freed" : "alive");
    };
    CHECK(pass() == Lines{"A write", "A close", "alive"});
    CHECK(weak.expired());
}

TEST_CASE_FIXTURE(SelectorFixture, "an attachment that throws is closed, and the others carry on") {
    const LogCapture log;
    add("A", Ops::Write)->then = [](const std::string&) { throw Boom{}; };
    add("B", Ops::Write);
    CHECK(pass() == Lines{"A write", "A close", "B write"});
    CHECK(log.count("Boom") == 1);
}

TEST_CASE_FIXTURE(SelectorFixture, "an interest that a callback adds waits for the next select") {
    const auto a = add("A", Ops::Write);
    a->then = [&](const std::string&) { a->key.setInterestOps(Ops::Read | Ops::Write); };
    CHECK(pass() == Lines{"A write"});
}

TEST_CASE_FIXTURE(SelectorFixture, "a key that an earlier one has paused is not called") {
    const auto a = add("A", Ops::Write);
    const auto b = add("B", Ops::Write | Ops::Connect);
    a->then = [&](const std::string&) { b->key.setInterestOps(Ops::None); };
    CHECK(pass() == Lines{"A write"});
}

TEST_CASE_FIXTURE(SelectorFixture, "a callback may register many keys") {
    const auto a = add("A", Ops::Read | Ops::Write);
    a->connection.arrive("x");
    a->then = [&](const std::string&) {
        for (int i = 0; i < 40; ++i) {
            add("new", Ops::Write);
        }
    };
    CHECK(pass() == Lines{"A write", "A read"});
}

TEST_CASE_FIXTURE(SelectorFixture,
                  "an attachment that closes itself and then throws is closed once") {
    const LogCapture log;
    const auto a = add("A", Ops::Write);
    a->then = [&](const std::string&) {
        a->closeNow();
        throw 7;  // NOLINT(bugprone-std-exception-baseclass): anything may be thrown
    };
    CHECK(pass() == Lines{"A write", "A close"});
}

TEST_CASE_FIXTURE(SelectorFixture, "a key ends even if its attachment fails to close") {
    struct Stubborn final : Selectable {
        void closeNow() override { throw Boom{}; }
    };
    const LogCapture log;
    const Connection connection = Connection::open();
    const SelectionKey key =
        selector.registerKey(connection.ours.fd(), std::make_shared<Stubborn>());
    closeKey(key);
    CHECK_FALSE(key.isValid());
    CHECK(log.count("Boom") == 1);
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
