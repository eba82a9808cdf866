#include "chat_member.hpp"
#include "echo_pipeline.hpp"
#include "probe.hpp"

namespace eddy::testing {
namespace {

/// A member with no socket, so that the test decides when it can be written to.
struct FakeMember : EmbeddedChannel {
    explicit FakeMember(ch09::ChatRoom& room)
        : EmbeddedChannel{std::make_shared<ch09::ChatMember>(room, 2s)} {}

    std::string heard() {
        runPendingTasks();
        std::string text;
        while (const auto bytes = readOutbound<ByteBuf>()) {
            text += bytes->view();
        }
        return text;
    }

    bool isReading() { return channel().unsafe().isReading(); }
};

struct ChatFixture {
    ch09::ChatRoom room;
    FakeMember speaker{room};
    FakeMember listener{room};
    FakeMember slow{room};
};

TEST_CASE_FIXTURE(ChatFixture, "a line goes to every other member") {
    speaker.writeInbound(bytesOf("one\n"), bytesOf("two\r\n"));
    CHECK(listener.heard() == "one\ntwo\r\n");
    CHECK(slow.heard() == "one\ntwo\r\n");
    CHECK(speaker.heard().empty());
}

TEST_CASE_FIXTURE(ChatFixture, "a speaker waits for a slow member, who misses nothing") {
    slow.setWritable(false);
    speaker.writeInbound(bytesOf("one\n"));
    CHECK_FALSE(speaker.isReading());
    slow.advanceTimeBy(1s);
    slow.setWritable(true);
    speaker.runPendingTasks();
    CHECK(speaker.isReading());
    slow.advanceTimeBy(1h);
    CHECK(slow.heard() == "one\n");
    CHECK(slow.channel().isOpen());
}

TEST_CASE_FIXTURE(ChatFixture, "a member that stops reading is dropped, and the room goes on") {
    slow.setWritable(false);
    speaker.writeInbound(bytesOf("one\n"));
    slow.advanceTimeBy(2s);
    CHECK_FALSE(slow.channel().isOpen());
    speaker.runPendingTasks();
    CHECK(listener.heard() == "one\n");
}

}  // namespace
}  // namespace eddy::testing
