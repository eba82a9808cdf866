// What one would write first, each beside the input that breaks it. The lesson quotes both.

#include <sys/epoll.h>
#include <unistd.h>

#include <map>

#include "spy.hpp"

namespace eddy::testing::plain {
namespace {

int cutToMilliseconds(Duration timeout) {
    return static_cast<int>(timeout / 1ms);
}

TEST_CASE("a plain conversion turns a short sleep into none") {
    CHECK(cutToMilliseconds(900us) == 0);

    const TimePoint start = now();
    Epoll{}.wait(900us);
    CHECK(now() - start >= 900us);
}

struct PlainSelector {
    void add(int fd, std::function<void()> onReadable) {
        epoll.add(fd, EPOLLIN, static_cast<std::uint64_t>(fd));  // the tag is the descriptor
        callbacks[static_cast<std::uint64_t>(fd)] = std::move(onReadable);
    }

    void pass() {
        for (const epoll_event& event : epoll.wait(0s).list) {
            callbacks.at(event.data.u64)();
        }
    }

    Epoll epoll;
    std::map<std::uint64_t, std::function<void()>> callbacks;
};

struct ThreeConnections {
    Connection a = Connection::open();
    Connection b = Connection::open();
    Connection c = Connection::open();
    Journal calls;
};

TEST_CASE_FIXTURE(ThreeConnections, "a plain tag gives a closed socket's event to the next one") {
    PlainSelector selector;
    const int number = b.ours.fd();
    selector.add(a.ours.fd(), [&] {
        ::dup2(c.ours.fd(), number);  // B is closed, and C gets its number
        selector.add(number, [&] { calls.add("C is ready"); });
    });
    selector.add(number, [&] { calls.add("B is ready"); });

    a.arrive("x");
    b.arrive("x");  // and C is sent nothing
    selector.pass();
    CHECK(calls.take() == Lines{"C is ready"});
}

TEST_CASE("a socket with an empty mask is still reported once its peer resets it") {
    Connection connection = Connection::open();
    Epoll epoll;
    epoll.add(connection.ours.fd(), /*mask=*/0, /*tag=*/0);
    connection.peer.reset();
    for (int pass = 0; pass < 3; ++pass) {
        CHECK(epoll.wait(kPatience).list.size() == 1);
    }
}

void processOnTrust(Selectable& attachment, Ops readyOps) {
    if (any(readyOps & Ops::Write)) {
        attachment.onWritable();
    }
    if (any(readyOps & Ops::Read)) {
        attachment.onReadable();
    }
}

TEST_CASE_FIXTURE(SelectorFixture, "a plain dispatch reads a socket that has just been closed") {
    const auto a = add("A", Ops::Read | Ops::Write);
    a->then = [&](const std::string& call) {
        if (call == "write") {
            a->closeNow();
        }
    };
    processOnTrust(*a, Ops::Read | Ops::Write);
    CHECK(calls.take() == Lines{"A write", "A close", "A read"});
}

std::size_t echoOnce(Socket& socket) {
    std::array<char, 4096> buffer{};
    const ReadResult result = socket.read(buffer);
    return socket.write({buffer.data(), result.bytes});
}

TEST_CASE("a plain echo drops what the kernel has no room for") {
    Connection connection = Connection::open();
    connection.arrive("hello");
    const FailingCalls noRoom{Call::Send, {EAGAIN}};
    CHECK(echoOnce(connection.ours) == 0);
    CHECK(connection.ours.unreadBytes() == 0);  // read, not sent, and not kept
}

}  // namespace
}  // namespace eddy::testing::plain
