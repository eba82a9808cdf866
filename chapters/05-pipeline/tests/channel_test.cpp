#include "basic_handlers.hpp"
#include "plain_channels.hpp"
#include "served.hpp"

namespace eddy::testing {
namespace {

using PlainServed = Served<ch05::ServerSocketChannel>;

TEST_CASE_FIXTURE(ProbeFixture, "a mistake in a change from another thread is an exception event") {
    const PlainServed served{
        [&](Channel& c) { c.pipeline().addLast(lastProbe("A", "exceptionCaught")); }};
    served.child->pipeline().remove("nobody");
    events.await("A exceptionCaught invalid_argument");
    CHECK(served.child->isOpen());
}

TEST_CASE("a closed channel lets go of its handlers and attributes, even in a cycle") {
    std::weak_ptr<Channel> weak;
    {
        const PlainServed served{[](Channel& child) {
            child.attr(AttributeKey<std::shared_ptr<Channel>>{"self"}) = child.shared_from_this();
        }};
        weak = served.child;
    }
    CHECK(weak.expired());
}

TEST_CASE("an exception that nobody handles is logged, and the channel stays open") {
    const LogCapture log;
    const PlainServed served{[](Channel&) {}};
    served.child->writeAndFlush(std::string{"not a ByteBuf"});
    log.await("no handler dealt with UnsupportedOperationException");
    CHECK(served.child->isOpen());
}

TEST_CASE("a logging handler writes one line for each event, and changes nothing") {
    const LogCapture log;
    EmbeddedChannel channel{std::make_shared<LoggingHandler>()};
    channel.writeInbound(bytesOf("ping\n"));
    CHECK(log.count(R"(LoggingHandler#0 channelRead "ping\n")") == 1);
    CHECK(channel.readInbound<ByteBuf>()->toString() == "ping\n");
}

}  // namespace
}  // namespace eddy::testing
