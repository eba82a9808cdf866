// With autoRead off, a decoder asks for a read exactly when it needs one.

#include "probe.hpp"

namespace eddy::testing {
namespace {

class DropsComments final : public MessageToMessageDecoder<ByteBuf> {
    void decode(ChannelHandlerContext& /*ctx*/, ByteBuf&& line,
                std::vector<Message>& out) override {
        if (!line.view().starts_with('#')) {
            out.emplace_back(std::move(line));
        }
    }
};

struct AskingFixture : ProbeFixture {
    AskingFixture() {
        embedded.channel().setAutoRead(false);
        embedded.channel().read();
        events.take();
    }

    std::size_t readsAskedFor(std::string_view input) {
        embedded.peerSends(bytesOf(input));
        return events.take().size();
    }

    EmbeddedChannel embedded{probe("P", "read"), std::make_shared<LineBasedFrameDecoder>(80),
                             std::make_shared<DropsComments>(), std::make_shared<StringDecoder>()};
};

TEST_CASE_FIXTURE(AskingFixture,
                  "whichever decoder makes nothing asks once, until a message comes") {
    CHECK(readsAskedFor("# a com") == 1);
    CHECK(readsAskedFor("ment\n") == 1);
    CHECK(readsAskedFor("hello\n") == 0);
    CHECK(embedded.readInbound<std::string>() == "hello");
}

TEST_CASE_FIXTURE(AskingFixture, "a read that made one message is enough, whatever else it held") {
    CHECK(readsAskedFor("# before\nhello\n# after\npart") == 0);
    CHECK_FALSE(embedded.isReading());
}

TEST_CASE_FIXTURE(AskingFixture, "a decoder that was given nothing asks for nothing") {
    embedded.pipeline().fireChannelReadComplete();
    CHECK(events.take().empty());
}

}  // namespace
}  // namespace eddy::testing
