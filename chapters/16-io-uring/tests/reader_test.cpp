#include <eddy/detail/uring_reader.hpp>

#include "ring_fixture.hpp"
#include "testing/counting_allocator.hpp"

namespace eddy::testing {
namespace {

const std::string kComplete = "P channelReadComplete";

CountingAllocator inputAllocator;

std::string got(const std::string& text) {
    return "P channelRead \"" + text + "\"";
}

/// A connection with no writer, so that these tests need only the reader.
class InputTransport final : public UringTransport {
public:
    InputTransport(TransportOwner& owner, AcceptedSocket accepted)
        : UringTransport{owner, std::move(accepted.socket)} {
        establish(accepted.local, accepted.remote);
    }

    void serve(OptionRequest& request) override {
        reader_.serve(request);
        UringTransport::serve(request);
    }
    bool isInputShutdown() const noexcept override { return reader_.isInputShutdown(); }
    std::size_t unreadBytes() const noexcept override { return reader_.heldBytes(); }
    ByteBufAllocator& allocator() const noexcept override { return inputAllocator; }

private:
    bool prepare() override { return reader_.prepare(); }
    void report() override { reader_.report(); }
    bool hasOperationInKernel() const noexcept override { return reader_.isInKernel(); }
    void dropInput() noexcept override { reader_.drop(); }

    UringReader reader_{*this};
};

struct InputChannel final : Channel {
    explicit InputChannel(AcceptedSocket accepted)
        : Channel{std::in_place_type<InputTransport>, std::move(accepted)} {}
};

struct Receiving : RigOf<InputChannel> {
    explicit Receiving(const std::function<void(Channel&)>& setUp = [](Channel&) {})
        : RigOf{setUp} {
        CHECK(requests() == Lines{"receive"});
    }

    std::size_t unread() {
        return runOn(loop, [this] { return channel->unsafe().unreadBytes(); });
    }
};

/// It has paused, and the kernel has not yet seen the cancel.
struct Pausing : Receiving {
    Pausing() {
        play([this] {
            ring.holdCancels();
            channel->setAutoRead(false);
        });
        CHECK(requests() == Lines{"cancel receive"});
    }

    Lines cancelSucceedsAfter(const Lines& pieces) {
        return play([&] {
            ring.answerCancel(0);
            std::ranges::for_each(pieces, [this](const std::string& each) { ring.bring(each); });
            ring.answer("receive", -ECANCELED);
        });
    }
};

TEST_SUITE_BEGIN("reader");
TEST_CASE_FIXTURE(Receiving, "what one pass brings is one read pass, and one request serves all") {
    CHECK(play([this] {
              ring.bring("one");
              ring.bring("two");
          }) == Lines{got("one"), got("two"), kComplete});
    CHECK(play([this] { ring.bring("three"); }) == Lines{got("three"), kComplete});
    CHECK(requests().empty());
    CHECK(fallsAsleep());
}

TEST_CASE_FIXTURE(Receiving, "a handler that keeps a message does not keep the ring's buffer") {
    ByteBuf kept;
    onRead = [&kept](auto&, Message&& message) { kept = std::move(message.as<ByteBuf>()); };
    play([this] { ring.bring("mine"); });
    CHECK(runOn(loop, [this] { return ring.complaints(); }) == Lines{});
    CHECK(kept.view() == "mine");
}

TEST_CASE_FIXTURE(Receiving, "a message's memory is from the transport's allocator") {
    ByteBuf kept;
    onRead = [&kept](auto&, Message&& message) { kept = std::move(message.as<ByteBuf>()); };
    const std::size_t before = inputAllocator.bytesOut;
    play([this] { ring.bring("mine"); });
    CHECK(inputAllocator.bytesOut.load() >= before + 4);
}

TEST_CASE_FIXTURE(Receiving, "a receive that ends by itself is made again, and its bytes count") {
    CHECK(play([this] { ring.bring("last", false); }) == Lines{got("last"), kComplete});
    CHECK(requests() == Lines{"receive"});
}

TEST_CASE_FIXTURE(Receiving, "a ring that has run dry is no error, and no end") {
    for (const int result : {-ENOBUFS, -EAGAIN, -EINTR}) {
        CHECK(play([&] { ring.answer("receive", result); }).empty());
        CHECK(requests() == Lines{"receive"});
    }
    CHECK(play([this] { ring.bring("on"); }) == Lines{got("on"), kComplete});
}

TEST_CASE_FIXTURE(Receiving, "the end of the stream has a pass of its own, behind the last bytes") {
    CHECK(play([this] {
              ring.bring("bye");
              ring.bringEndInBuffer();
          }) == Lines{got("bye"), kComplete, kComplete, "P channelInactive"});
    CHECK(requests().empty());
    CHECK(endingSeenBy(peer) == "a clean end");
}

TEST_CASE("with half-closure the end is two events, and then the loop is idle") {
    Receiving rig{[](Channel& channel) { channel.setOption(option::kAllowHalfClosure, true); }};
    CHECK(rig.play([&] { rig.ring.answer("receive", 0); }) ==
          Lines{kComplete, "P userEventTriggered ChannelInputShutdownEvent", kComplete,
                "P userEventTriggered ChannelInputShutdownReadComplete"});
    CHECK(rig.requests().empty());
    CHECK(rig.fallsAsleep());
}

TEST_CASE("an error comes behind the bytes, and closes even with half-closure") {
    Receiving rig{[](Channel& channel) { channel.setOption(option::kAllowHalfClosure, true); }};
    CHECK(rig.play([&] {
        rig.ring.bring("why");
        rig.ring.answer("receive", -ECONNRESET);
    }) == Lines{got("why"), kComplete, kComplete, "P exceptionCaught system_error",
                "P channelInactive"});
    CHECK(rig.channel->unsafe().wasCut());
}

TEST_CASE_FIXTURE(Pausing, "what comes after the cancel waits, and each read brings one message") {
    CHECK(cancelSucceedsAfter({"one", "two"}).empty());
    CHECK(unread() == 6);
    CHECK(fallsAsleep());
    CHECK(play([this] { channel->read(); }) == Lines{got("one"), kComplete});
    CHECK(unread() == 3);
    CHECK(play([this] { channel->read(); }) == Lines{got("two"), kComplete});
    CHECK(requests().empty());
    CHECK(play([this] { channel->read(); }).empty());
    CHECK(requests() == Lines{"receive"});
}

TEST_CASE_FIXTURE(Pausing, "what is held goes on by itself when reading resumes") {
    cancelSucceedsAfter({"held"});
    CHECK(play([this] { channel->setAutoRead(true); }) == Lines{got("held"), kComplete});
    CHECK(requests() == Lines{"receive"});
}

TEST_CASE_FIXTURE(Pausing, "the end of the stream must be wanted too") {
    CHECK(play([this] {
              ring.answer("receive", 0);
              ring.answerCancel(-ENOENT);
          }).empty());
    CHECK(fallsAsleep());
    CHECK(play([this] { channel->read(); }) == Lines{kComplete, "P channelInactive"});
}

TEST_CASE_FIXTURE(Pausing, "a resume during the cancel waits for it, and then asks again") {
    play([this] { channel->setAutoRead(true); });
    CHECK(requests().empty());
    CHECK(cancelSucceedsAfter({"between"}) == Lines{got("between"), kComplete});
    CHECK(requests() == Lines{"receive"});
}

TEST_CASE_FIXTURE(Receiving, "a pause that ends within the pass costs no request") {
    onRead = [](ChannelHandlerContext& ctx, Message&&) {
        ctx.channel().setAutoRead(false);
        ctx.read();
    };
    play([this] { ring.bring("one"); });
    CHECK(play([this] { ring.bring("two"); }) == Lines{got("two"), kComplete});
    CHECK(requests().empty());
}

TEST_CASE_FIXTURE(Receiving, "a handler that pauses gets no more of that pass") {
    ReadPause pause;
    onRead = [&pause](auto& ctx, Message&&) { pause = ctx.channel().unsafe().pauseReading(); };
    CHECK(play([this] {
              ring.bring("one");
              ring.bring("two");
          }) == Lines{got("one"), kComplete});
    CHECK(requests() == Lines{"cancel receive"});
    onRead = [](auto&, Message&&) {};
    CHECK(play([&pause] { pause.release(); }) == Lines{got("two"), kComplete});
}

TEST_CASE("a pass keeps to the channel's limits, and the kernel waits while there is a backlog") {
    Receiving rig{[](Channel& channel) {
        channel.setOption(option::kRcvBufAllocator,
                          RecvByteBufAllocator::fixed(2).withMaxMessagesPerRead(2));
    }};
    CHECK(rig.play([&] { rig.ring.bring("aabbccdde"); }) == Lines{got("aa"), got("bb"), kComplete,
                                                                  got("cc"), got("dd"), kComplete,
                                                                  got("e"), kComplete});
    CHECK(rig.requests() == Lines{"cancel receive", "receive"});
}

TEST_CASE_FIXTURE(Receiving, "nothing is delivered after a handler's close") {
    onRead = [](ChannelHandlerContext& ctx, Message&&) { ctx.close(); };
    CHECK(play([this] {
              ring.bring("one");
              ring.bring("two", false);
          }) == Lines{got("one"), kComplete, "P channelInactive"});
    CHECK(unread() == 0);
}

TEST_CASE_FIXTURE(Receiving, "a close waits for the receive, whose late bytes go nowhere") {
    CHECK(play([this] {
              ring.holdCancels();
              channel->close(watched("close", *channel));
          }).empty());
    CHECK(requests() == Lines{"cancel receive"});
    CHECK(play([this] {
              ring.bring("late");
              ring.answerCancel(0);
              ring.answer("receive", -ECANCELED);
          }) == Lines{"close success", "P channelInactive"});
}
TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
