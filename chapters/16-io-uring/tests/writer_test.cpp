#include <climits>

#include "ring_fixture.hpp"

namespace eddy::testing {
namespace {

/// It does not read, so all of its requests are the writer's.
struct Sending : StreamRig {
    Sending() : StreamRig{[](Channel& made) { made.setAutoRead(false); }} {}

    Writer& writer() const { return channel->unsafe().writer(); }

    /// Then flushes them.
    void writeBytesSingly(std::size_t count) const {
        for (std::size_t i = 0; i < count; ++i) {
            channel->write(bytesOf("x"));
        }
        channel->flush();
    }

    /// Another participant, which reacts before the channel does in the pass that `script` causes.
    Lines playWithNeighbour(const std::function<void()>& script,
                            const std::function<void()>& react) {
        Connection other = Connection::open();
        const auto neighbour =
            std::make_shared<IoUringSocketChannel>(AcceptedSocket{std::move(other.ours)});
        neighbour->pipeline().addLast(probe("N", "", [react](auto&, Message&&) { react(); }));
        play([&] { neighbour->unsafe().registerChannel(loop); });
        return play([&] {
            ring.bring("now");
            script();
        });
    }
};

/// "lent" is with the kernel, which holds on to it when it is cancelled.
struct Lending : Sending {
    Lending() {
        play([this] {
            ring.holdCancels();
            send("lent", "w1");
        });
        CHECK(requests() == Lines{"send lent"});
    }
};

constexpr std::size_t kPieces = IOV_MAX;
const std::string kClosed = " ClosedChannelException";
const std::string kOutputEnded = "P userEventTriggered ChannelOutputShutdownEvent";

TEST_SUITE_BEGIN("writer");
TEST_CASE_FIXTURE(Sending, "all that a pass has flushed is one send, and succeeds when that has") {
    CHECK(play([this] {
              send("ab", "w1");
              send("cd", "w2");
              channel->write(bytesOf("unflushed"));
          }).empty());
    CHECK(requests() == Lines{"send abcd"});
    CHECK(fallsAsleep());
    CHECK(play([this] { ring.take(); }) == Lines{"w1 success", "w2 success"});
    CHECK(peer.receive(4) == "abcd");
    CHECK(requests().empty());
}

TEST_CASE_FIXTURE(Lending, "there is one send at a time, so that bytes keep their order") {
    play([this] { send("next", "w2"); });
    CHECK(requests().empty());
    CHECK(play([this] { ring.take(); }) == Lines{"w1 success"});
    CHECK(requests() == Lines{"send next"});
}

TEST_CASE_FIXTURE(Lending, "the rest of a short send goes next, with what has been flushed since") {
    play([this] { send("next", "w2"); });
    CHECK(play([this] { ring.take(1); }).empty());
    CHECK(play([this] { ring.take(4); }) == Lines{"w1 success"});
    CHECK(play([this] { ring.take(); }) == Lines{"w2 success"});
    CHECK(requests() == Lines{"send entnext", "send ext"});
    CHECK(peer.receive(8) == "lentnext");
}

TEST_CASE_FIXTURE(Lending, "a send that comes to nothing is made again, and is no progress") {
    for (const int result : {-EAGAIN, -EINTR}) {
        CHECK(play([&] { ring.answer("send", result); }).empty());
        CHECK(requests() == Lines{"send lent"});
    }
    CHECK(runOn(loop, [this] { return writer().lastMoved(); }) == TimePoint::min());
}

TEST_CASE_FIXTURE(Lending, "a send has no more pieces than the kernel takes") {
    play([this] {
        writeBytesSingly(kPieces + 100);
        ring.take();
    });
    play([this] { ring.take(); });
    CHECK(requests() == Lines{"send " + std::to_string(kPieces) + "B", "send 100B"});
}

TEST_CASE_FIXTURE(Lending, "a send gathers no more once it has a MiB") {
    play([this] {
        for (int i = 0; i < 3; ++i) {
            channel->writeAndFlush(bytesOf(std::string(kMiB / 2, 'x')));
        }
        ring.take();
    });
    CHECK(requests() == Lines{"send " + std::to_string(kMiB) + "B"});
}

TEST_CASE_FIXTURE(Sending, "a flush of more than one send can take goes at once") {
    play([this] {
        writeBytesSingly(3 * kPieces);
        CHECK(channel->pendingWriteBytes() == 0);
    });
    CHECK(requests().empty());
    CHECK((peer.receive(3 * kPieces) == std::string(3 * kPieces, 'x')));
}

TEST_CASE_FIXTURE(Sending, "a write of no bytes succeeds too") {
    Lines heard = play([this] { send("", "w1"); });
    if (heard.empty()) {  // it may go through the ring, or not
        heard = play([this] { ring.take(); });
    }
    CHECK(heard == Lines{"w1 success"});
}

TEST_CASE_FIXTURE(Lending, "a failed send fails every write with its error, and closes") {
    CHECK(play([this] {
              send("next", "w2");
              ring.answer("send", -EPIPE);
          }) == Lines{"w1 system_error", "w2 system_error", "P channelInactive"});
    CHECK(requests().empty());
}

TEST_CASE_FIXTURE(StreamRig, "what the peer said before a send failed is read, but not its end") {
    play([this] {
        channel->setOption(option::kAllowHalfClosure, true);
        send("ask", "w1");
    });
    requests();
    CHECK(play([this] {
              ring.answer("send", -ECONNRESET);
              ring.bring("no");
              ring.answer("receive", 0);
          }) == Lines{"P channelRead \"no\"", "P channelReadComplete", "w1 system_error",
                      "P channelInactive"});
    CHECK(requests().empty());
}

TEST_CASE_FIXTURE(Sending, "a close straight after a flush is clean, as it is on epoll") {
    CHECK(play([this] {
              send("good", "w1");
              send("bye", "w2");
              channel->close();
          }) == Lines{"w1 success", "w2 success", "P channelInactive"});
    CHECK(peer.receiveAll() == "goodbye");
}

TEST_CASE_FIXTURE(Sending, "so is one from the listener of an earlier write") {
    play([this] {
        channel->writeAndFlush(bytesOf("good"), channel->newPromise()).addListener([this](auto&) {
            send("bye", "w2");
            channel->close();
        });
    });
    CHECK(play([this] { ring.take(); }) == Lines{"w2 success", "P channelInactive"});
    CHECK(peer.receiveAll() == "goodbye");
}

TEST_CASE_FIXTURE(Lending, "so is one that comes between a completion and its report") {
    CHECK(playWithNeighbour([this] { ring.take(2); }, [this] { channel->close(); }) ==
          Lines{"w1 success", "P channelInactive"});
    CHECK(peer.receiveAll() == "lent");
}

TEST_CASE_FIXTURE(Sending, "a close does not wait for room, and says so with a reset") {
    CHECK(play([this] {
              channel->setOption(option::kSoSndBuf, 4096);
              send(std::string(32 * kMiB, 'x'), "w1");
              channel->close();
          }) == Lines{"w1" + kClosed, "P channelInactive"});
    CHECK(endingSeenBy(peer) == "a reset");
}

TEST_CASE_FIXTURE(Sending, "a close that finds the peer gone does not throw") {
    peer.reset();
    REQUIRE(waitFor(descriptorOf(*channel), POLLIN));
    CHECK(play([this] {
              send("bye", "w1");
              channel->close(watched("close", *channel));
          }) == Lines{"close success", "w1" + kClosed, "P channelInactive"});
}

TEST_CASE_FIXTURE(Lending, "a close sends nothing past a loan, and fails no write until it ends") {
    CHECK(play([this] {
              send("next", "w2");
              channel->close(watched("close", *channel));
          }).empty());
    CHECK(requests() == Lines{"cancel send"});
    CHECK_FALSE(peer.hasInputWithin(0s));
    CHECK(play([this] {
              ring.answerCancel(0);
              ring.answer("send", -ECANCELED);
          }) == Lines{"close success", "w1" + kClosed, "w2" + kClosed, "P channelInactive"});
    CHECK(endingSeenBy(peer) == "a reset");
}

TEST_CASE_FIXTURE(Lending, "a write that the kernel sent in spite of a cancel has succeeded") {
    play([this] {
        send("next", "w2");
        channel->close();
    });
    CHECK(play([this] {
              ring.take();
              ring.answerCancel(-ENOENT);
          }) == Lines{"w1 success", "w2" + kClosed, "P channelInactive"});
    CHECK(requests() == Lines{"cancel send"});
}

TEST_CASE_FIXTURE(Lending, "failAll on an open channel takes its loan back first") {
    CHECK(play([this] { writer().failAll(nullptr); }).empty());
    CHECK(requests() == Lines{"cancel send"});
    CHECK(play([this] { ring.answer("send", -ECANCELED); }).size() <= 1);
    play([this] { ring.answerCancel(0); });
    CHECK(channel->pendingWriteBytes() == 0);
    CHECK(channel->isOpen());
    play([this] { send("next", "w2"); });
    CHECK(requests() == Lines{"send next"});
}

TEST_CASE_FIXTURE(Sending, "shutdownOutput comes behind what has been flushed, and only once") {
    CHECK(play([this] {
              send("all", "w1");
              channel->write(bytesOf("unflushed"), watched("w2", *channel));
              channel->shutdownOutput(watched("first", *channel));
              channel->shutdownOutput(watched("second", *channel));
          }) ==
          Lines{"w1 success", "first success", "w2" + kClosed, kOutputEnded, "second" + kClosed});
    CHECK(peer.receiveAll() == "all");
}

TEST_CASE_FIXTURE(Lending, "shutdownOutput waits for a loan, whose failure is then no news") {
    CHECK(play([this] {
              channel->shutdownOutput(watched("first", *channel));
              channel->shutdownOutput(watched("second", *channel));
          }) == Lines{"second" + kClosed});
    CHECK(requests() == Lines{"cancel send"});
    CHECK(play([this] {
              ring.answer("send", -EPIPE);
              ring.answerCancel(-ENOENT);
          }) == Lines{"first success", "w1" + kClosed, kOutputEnded});
    CHECK(channel->isOpen());
    CHECK(peer.receiveAll().empty());
}

TEST_CASE_FIXTURE(Lending, "a close that overtakes shutdownOutput leaves no promise pending") {
    const ChannelFuture shut = channel->shutdownOutput();
    play([] {});
    playWithNeighbour(
        [this] {
            ring.answerCancel(0);
            ring.answer("send", -ECANCELED);
        },
        [this] { channel->close(); });
    CHECK(shut.isDone());
}

TEST_CASE_FIXTURE(Sending, "output is backed up only while the kernel keeps it waiting") {
    const auto isBackedUp = [this] {
        return runOn(loop, [this] { return writer().isBackedUp(); });
    };
    play([this] {
        send("lent", "w1");
        CHECK_FALSE(writer().isBackedUp());
    });
    CHECK(isBackedUp());
    clock->advance(5s);
    play([this] { ring.take(); });
    CHECK_FALSE(isBackedUp());
    CHECK(runOn(loop, [this] { return writer().lastMoved(); }) == clock->now());
}

TEST_CASE_FIXTURE(Lending, "whenSent, from a write's listener, runs after its other listeners") {
    play([this] {
        const ChannelFuture last = channel->writeAndFlush(bytesOf("!"), channel->newPromise());
        last.addListener([this](auto&) { writer().whenSent([this] { events.add("sent"); }); });
        last.addListener([this](auto&) { events.add("second listener"); });
        ring.take();
    });
    CHECK(play([this] { ring.take(); }) == Lines{"second listener", "sent"});
}
TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
