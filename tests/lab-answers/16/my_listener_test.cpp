#include "ring_fixture.hpp"

namespace eddy::testing {
namespace {

// A `ListenerRig` is a listener on a loop whose kernel you play: see tests/ring_fixture.hpp and
// tests/scripted_ring.hpp.

// lab: begin tests
using Places = std::vector<std::size_t>;

const std::string kChild = "S channelRead child";
const std::string kBatchEnd = "S channelReadComplete";

TEST_CASE_FIXTURE(ListenerRig, "one accept brings many, in order, and is made again if it ends") {
    CHECK(play([this] {
              accept();
              accept();
          }) == Lines{kChild, kChild, kBatchEnd});
    CHECK(requests() == Lines{"accept"});
    CHECK(play([this] { accept(false); }) == Lines{kChild, kBatchEnd});
    CHECK(requests() == Lines{"accept"});
    CHECK(order() == Places{0, 1, 2});
}

TEST_CASE_FIXTURE(ListenerRig, "a flood comes 16 at a time, and the kernel waits meanwhile") {
    Lines expected(40, kChild);
    expected.insert(expected.begin() + 32, kBatchEnd);
    expected.insert(expected.begin() + 16, kBatchEnd);
    expected.push_back(kBatchEnd);
    const auto flood = [this] {
        for (int i = 0; i < 40; ++i) {
            accept();
        }
    };
    CHECK(play(flood) == expected);
    CHECK(requests() == Lines{"accept", "cancel accept", "accept"});
}

TEST_CASE_FIXTURE(ListenerRig, "what comes after a pause is held, and each read brings one") {
    play([this] {
        ring.holdCancels();
        listener->setAutoRead(false);
    });
    CHECK(requests() == Lines{"accept", "cancel accept"});
    CHECK(play([this] {
              accept();
              accept();
              accept();
              ring.answerCancel(0);
              ring.answer("accept", -ECANCELED);
          }).empty());
    CHECK(fallsAsleep());
    onChild = [this] {
        if (children.size() == 1) {
            listener->read();
        }
    };
    CHECK(play([this] { listener->read(); }) == Lines{kChild, kBatchEnd, kChild, kBatchEnd});
    CHECK(play([this] { listener->setAutoRead(true); }) == Lines{kChild, kBatchEnd});
    CHECK(order() == Places{0, 1, 2});
}

TEST_CASE_FIXTURE(ListenerRig, "one connection's trouble is passed over") {
    CHECK(play([this] { ring.answer("accept", -ECONNABORTED); }).empty());
    CHECK(play([this] {
              Connection gone = Connection::open();
              gone.peer.reset();
              waitFor(gone.ours.fd(), POLLIN);
              ring.accept(std::move(gone.ours));
              accept();
          }) == Lines{kChild, kBatchEnd});
}

TEST_CASE_FIXTURE(ListenerRig, "a failure comes once, behind every connection, and then a pause") {
    const Lines heard = play([this] {
        for (int i = 0; i < 17; ++i) {
            accept();
        }
        ring.answer("accept", -EMFILE);
    });
    CHECK(heard.size() == 20);
    CHECK(heard.back() == "S exceptionCaught system_error");
    CHECK(requests() == Lines{"accept"});
    clock->advance(1s);
    CHECK(play([] {}).empty());
    CHECK(requests() == Lines{"accept"});
}

TEST_CASE_FIXTURE(ListenerRig, "a close waits for the accept, and closes what that still brings") {
    CHECK(play([this] {
              ring.holdCancels();
              listener->close(watched("close", *listener));
          }).empty());
    CHECK(play([this] {
              accept();
              ring.answerCancel(0);
              ring.answer("accept", -ECANCELED);
          }) == Lines{"close success"});
    CHECK(peers.at(0).hasInputWithin(1s));
}
// lab: end tests

}  // namespace
}  // namespace eddy::testing
