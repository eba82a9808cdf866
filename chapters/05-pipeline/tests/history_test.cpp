// What a pipeline costs follows the handlers that it has, and not those that it once had.

#include <malloc.h>

#include "probe.hpp"

namespace eddy::testing {
namespace {

TEST_CASE("a kept handle does not keep the handlers that were removed after it") {
    ContextHandle kept;
    EmbeddedChannel embedded;
    embedded.pipeline().addLast("stage", std::make_shared<Anchor>(kept));
    const auto replaceOften = [&](int times) {
        for (int i = 0; i < times; ++i) {
            embedded.pipeline().replace("stage", "stage", std::make_shared<ChannelHandler>());
            embedded.runPendingTasks();
        }
    };
    replaceOften(100);
    const std::size_t before = ::mallinfo2().uordblks;
    replaceOften(20'000);
    CHECK(::mallinfo2().uordblks < before + 100'000);
    kept->writeAndFlush(bytesOf("hello"));
    CHECK(sentBy(embedded) == "hello");
}

TEST_CASE("an unnamed handler gets the lowest number that is free") {
    EmbeddedChannel embedded;
    ChannelPipeline& pipeline = embedded.pipeline();
    pipeline.addLast("ChannelHandler#99", std::make_shared<ChannelHandler>());
    pipeline.addLast<ChannelHandler>().addLast<ChannelHandler>().addLast<ChannelHandler>();
    pipeline.remove("ChannelHandler#1").addLast<ChannelHandler>().addLast<ChannelHandler>();
    CHECK(pipeline.names() == Lines{"ChannelHandler#99", "ChannelHandler#0", "ChannelHandler#2",
                                    "ChannelHandler#1", "ChannelHandler#3"});
}

}  // namespace
}  // namespace eddy::testing
