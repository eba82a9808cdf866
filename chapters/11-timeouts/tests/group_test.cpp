#include "probe.hpp"

namespace eddy::testing {
namespace {

struct GroupWriteFixture {
    GroupWriteFixture() {
        for (EmbeddedChannel& member : members) {
            group.add(member.channel());
        }
    }

    ChannelGroup group;
    std::array<EmbeddedChannel, 3> members{EmbeddedChannel{}, EmbeddedChannel{}, EmbeddedChannel{}};
};

TEST_CASE_FIXTURE(GroupWriteFixture, "a group's channels share one copy of what is written") {
    group.writeAndFlush(bytesOf("news"));
    const ByteBuf first = members[0].readOutbound<ByteBuf>().value();
    const ByteBuf second = members[1].readOutbound<ByteBuf>().value();
    CHECK(first.view() == "news");
    CHECK(static_cast<const void*>(first.view().data()) ==
          static_cast<const void*>(second.view().data()));
}

TEST_CASE_FIXTURE(GroupWriteFixture,
                  "a group's write goes to those that match, and reports on each") {
    members[1].setPeerReading(false);
    const Future<WriteResult> written = group.writeAndFlush(
        bytesOf("news"), [&](const Channel& member) { return &member != &members[2].channel(); });
    CHECK(sentBy(members[0]) == "news");
    CHECK(sentBy(members[2]).empty());
    CHECK_FALSE(written.isDone());
    members[1].finish();
    const WriteResult result = written.sync();
    CHECK(result.sent == 1);
    REQUIRE(result.failed.size() == 1);
    CHECK(result.failed[0].channel().get() == &members[1].channel());
}

TEST_CASE_FIXTURE(GroupWriteFixture, "an empty matcher picks every channel") {
    CHECK(group.writeAndFlush(bytesOf("news"), {}).sync().sent == 3);
}

TEST_CASE("a channel is in a group once, and leaves when it closes") {
    ChannelGroup group;
    EmbeddedChannel stays;
    EmbeddedChannel leaves;
    CHECK(group.add(stays.channel()));
    CHECK(group.add(leaves.channel()));
    CHECK_FALSE(group.add(leaves.channel()));
    leaves.finish();
    CHECK(group.size() == 1);
    group.writeAndFlush(bytesOf("news"));
    CHECK(stays.readOutbound<ByteBuf>().value().toString() == "news");
}

TEST_CASE("a channel that joins after the group has closed is closed too") {
    ChannelGroup group;
    EmbeddedChannel late;
    CHECK(group.close().isSuccess());
    CHECK_FALSE(group.add(late.channel()));
    CHECK_FALSE(late.channel().isOpen());
}

TEST_CASE("a group may be destroyed before its channels") {
    EmbeddedChannel channel;
    std::make_unique<ChannelGroup>()->add(channel.channel());
    CHECK(channel.channel().isOpen());
    channel.finish();  // its close listener must not touch the group
}

}  // namespace
}  // namespace eddy::testing
