#include "served.hpp"
#include "streams.hpp"

namespace eddy::testing {
namespace {

TEST_CASE("a write that finds too much waiting closes the channel, and says why") {
    const LogCapture log;
    const Served<NioServerSocketChannel> served{
        [](Channel& child) { child.pipeline().addLast<WriteLimitHandler>(1000U); }};
    Channel& child = *served.child;
    const auto isOpenAfterWriting = [&child](std::size_t size) {
        return ch02::runOn(child.eventLoop(), [&] {
            child.write(ByteBuf::copyOf(pattern(size)));  // with no flush, so that it waits
            return child.isOpen();
        });
    };
    CHECK(isOpenAfterWriting(800));
    CHECK(isOpenAfterWriting(800));
    CHECK_FALSE(isOpenAfterWriting(1));
    log.await("WriteLimitException: more than 1000 bytes");
}

TEST_CASE_FIXTURE(ProbeFixture, "a write limit bounds what waits behind a stream") {
    EmbeddedChannel embedded{std::make_shared<ChunkedWriteHandler>(),
                             std::make_shared<WriteLimitHandler>(kMiB),
                             lastProbe("P", "exceptionCaught")};
    Channel& channel = embedded.channel();
    embedded.setPeerReading(false);
    channel.write(patternStream(kMiB), channel.newPromise());
    for (int i = 0; i < 20; ++i) {
        channel.write(bytesOf(pattern(kMiB / 16)), channel.newPromise());
    }
    CHECK(events.take() == Lines{"P exceptionCaught WriteLimitException"});
    CHECK(embedded.ending() == EmbeddedChannel::Ending::Reset);
}

}  // namespace
}  // namespace eddy::testing
