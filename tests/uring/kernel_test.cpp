// What the kernel's ring does. The scripted ring of chapter 16's tests plays these.

#ifdef EDDY_HAS_LIBURING
#include <liburing.h>
#endif

#include <cstring>
#include <list>

#include "ring_fixture.hpp"
#include "skip_if_unavailable.hpp"

namespace eddy::testing {
namespace {

[[gnu::constructor]] void beforeAnyTest() {
    skipIfUnavailable();
}

#ifdef EDDY_HAS_LIBURING
TEST_CASE("two sends cost one system call") {
    const Connection first = Connection::open();
    Connection second = Connection::open();
    io_uring ring{};
    REQUIRE(io_uring_queue_init(8, &ring, 0) == 0);

    for (const int fd : {first.ours.fd(), second.ours.fd()}) {
        io_uring_sqe* request = io_uring_get_sqe(&ring);
        io_uring_prep_send(request, fd, "hello", 5, MSG_NOSIGNAL);
        request->user_data = static_cast<unsigned>(fd);
    }
    CHECK_FALSE(first.peer.hasInputWithin(0s));  // so far we have only written to memory

    REQUIRE(io_uring_submit_and_wait(&ring, 2) == 2);

    std::map<std::uint64_t, int> results;
    for (io_uring_cqe* answer = nullptr; io_uring_peek_cqe(&ring, &answer) == 0;) {
        results[answer->user_data] = answer->res;
        io_uring_cqe_seen(&ring, answer);
    }
    CHECK(results.at(static_cast<unsigned>(first.ours.fd())) == 5);
    CHECK(second.peer.receive(5) == "hello");
    io_uring_queue_exit(&ring);
}
#endif

/// One operation on a real ring, with 4 buffers of 4 bytes that it never gives back.
struct KernelRig : Participant, Operation {
    explicit KernelRig(const RingOptions& options = {.buffers = 4, .bufferSize = 4})
        : Operation{static_cast<Participant&>(*this)}, proactor{openKernelRing(options)} {
        proactor.ring().start();
        join(proactor, nullptr);
    }
    KernelRig(const KernelRig&) = delete;
    KernelRig& operator=(const KernelRig&) = delete;

    ~KernelRig() {
        cancel();
        untilItEnds();
    }

    void receive() {
        ring().receiveAll(*this, connection.ours.fd());
        started();
    }

    void pass(Duration timeout = {}) { proactor.dispatch(ring().submit(timeout)); }

    Lines untilItEnds() {
        waitUntil("the operation had ended", [this] {
            pass(10ms);
            return !isInKernel();
        });
        return std::exchange(results, {});
    }

    void onResult(const Completion& completion) override {
        if (completion.buffer) {
            results.emplace_back(completion.buffer->bytes);
        } else {
            results.push_back(completion.result < 0 ? ::strerrorname_np(-completion.result)
                                                    : std::to_string(completion.result));
        }
    }

    bool prepare() override { return false; }
    void react() override {}
    void closeNow() override {}

    Proactor proactor;
    Connection connection = Connection::open();
    Lines results;
};

TEST_CASE_FIXTURE(KernelRig, "one receive can take every buffer, and then ends with ENOBUFS") {
    connection.arrive("aaaabbbbccccddddeeee");
    receive();
    CHECK(untilItEnds() == Lines{"aaaa", "bbbb", "cccc", "dddd", "ENOBUFS"});
    CHECK(connection.ours.unreadBytes() == 4);
}

/// One of many receives on a rig's ring.
struct Receive final : Operation {
    explicit Receive(KernelRig& rig) : Operation{static_cast<Participant&>(rig)} {}

    void start() {
        owner().ring().receiveAll(*this, connection.ours.fd());
        started();
    }
    void onResult(const Completion& /*completion*/) override { wasAnswered = true; }

    Connection connection = Connection::open();
    bool wasAnswered = false;
};

TEST_CASE_FIXTURE(KernelRig, "a pass starts no more receives than there are buffers") {
    std::list<Receive> receives;
    const auto answered = [&] { return std::ranges::count_if(receives, &Receive::wasAnswered); };
    const auto endAll = [&] {
        std::ranges::for_each(receives, &Operation::cancel);
        waitUntil("all had ended", [&] {
            pass(10ms);
            return std::ranges::none_of(receives, &Operation::isInKernel);
        });
    };
    while (receives.size() < 20) {
        receives.emplace_back(*this);
    }

    SUBCASE("and the rest have their turns in order") {
        for (Receive& each : receives) {
            each.connection.arrive("x");
            each.start();
        }
        pass();
        CHECK(answered() == 4);
        pass();
        CHECK(answered() == 8);
        CHECK(std::ranges::is_partitioned(receives, &Receive::wasAnswered));
    }
    SUBCASE("and the ring does not sleep while one waits") {
        receives.back().connection.arrive("x");
        std::ranges::for_each(receives, &Receive::start);
        const TimePoint deadline = std::chrono::steady_clock::now() + kPatience;
        for (int i = 0; i < 5; ++i) {
            pass(kPatience);
            REQUIRE(std::chrono::steady_clock::now() < deadline);
        }
        CHECK(receives.back().wasAnswered);
    }
    SUBCASE("and one that waits can be cancelled") {
        std::ranges::for_each(receives, &Receive::start);
        endAll();
        CHECK(answered() == 20);
    }
    endAll();
}

TEST_CASE("a receive ends by itself when the completion queue is full, and nothing is lost") {
    KernelRig rig{{.submissions = 1, .completions = 2, .buffers = 256, .bufferSize = 1}};
    rig.connection.arrive(std::string(200, 'x'));
    rig.receive();
    const Lines results = rig.untilItEnds();
    CHECK(results.size() > 2);
    CHECK(results == Lines(200 - rig.connection.ours.unreadBytes(), "x"));
}

TEST_CASE_FIXTURE(KernelRig, "a receive delivers after it was asked to stop") {
    connection.arrive("late");
    receive();
    cancel();
    CHECK(untilItEnds() == Lines{"late", "ECANCELED"});
}

TEST_CASE_FIXTURE(KernelRig, "to close the descriptor ends neither the request nor the socket") {
    receive();
    pass();
    connection.ours.close();
    connection.peer.send("hi");
    pass(kPatience);
    CHECK(results == Lines{"hi"});
    CHECK_FALSE(connection.peer.hasInputWithin(0s));  // no end of stream
}

TEST_CASE_FIXTURE(KernelRig, "a send may be short") {
    connection.ours.set(kSoSndBuf, 4096);
    std::string bytes(16 * kMiB, 'x');
    const iovec piece{bytes.data(), bytes.size()};
    ring().send(*this, connection.ours.fd(), {&piece, 1});
    started();
    CHECK(std::stoul(untilItEnds().at(0)) < bytes.size());
}

TEST_CASE("a size that is out of range is refused by name, and not taken for an old kernel") {
    const auto refusalOf = [](const RingOptions& sizes) {
        return errorFrom([&] { const IoUringEventLoopGroup group{1, {}, sizes}; });
    };
    CHECK(refusalOf({.submissions = 0}) ==
          "invalid_argument: submissions must be from 1 to 4096, not 0");
    CHECK(contains(refusalOf({.completions = 255}), "completions must be from 256 to 65536"));
    CHECK(contains(refusalOf({.buffers = 100}), "buffers must be a power of two, not 100"));
    CHECK(contains(refusalOf({.buffers = 65536}), "buffers must be from 1 to 32768"));
    CHECK(contains(refusalOf({.bufferSize = 0}), "bufferSize must be from 1"));
}

}  // namespace
}  // namespace eddy::testing
