#include "served.hpp"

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

}  // namespace
}  // namespace eddy::testing
