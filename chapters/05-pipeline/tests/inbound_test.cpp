#include "probe.hpp"
#include "testing/trace_hook.hpp"

namespace eddy::testing {
namespace {

void throwBoom(ChannelHandlerContext& /*ctx*/, Message&& /*message*/) {
    throw Boom{};
}

TEST_SUITE_BEGIN("walk");

TEST_CASE_FIXTURE(ProbeFixture, "an inbound event runs from the head to the tail") {
    EmbeddedChannel channel{probe("A", "channelRead channelReadComplete"),
                            probe("B", "channelRead channelReadComplete")};
    CHECK(channel.writeInbound(7));
    CHECK(events.take() == Lines{"A channelRead int", "B channelRead int", "A channelReadComplete",
                                 "B channelReadComplete"});
    CHECK(channel.readInbound<int>() == 7);
}

TEST_CASE_FIXTURE(ProbeFixture, "an operation runs towards the head, from just before its caller") {
    const auto flush = [](ChannelHandlerContext& ctx, Message&&) { ctx.flush(); };
    EmbeddedChannel channel{probe("A", "flush"), std::make_shared<ChannelHandler>(),
                            std::make_shared<ChannelHandler>(), probe("B", "flush", flush),
                            probe("C", "flush")};
    channel.writeInbound(7);
    CHECK_MESSAGE(events.take() == Lines{"A flush"}, "B calls ctx.flush(), which starts before B");
    channel.channel().flush();
    CHECK(events.take() == Lines{"C flush", "B flush", "A flush"});
}

TEST_CASE_FIXTURE(ProbeFixture, "an event ends at a handler that does not pass it on") {
    EmbeddedChannel channel{probe("A", "channelRead", [](auto&, auto&&) {}),
                            probe("B", "channelRead")};
    CHECK_FALSE(channel.writeInbound(7));
    CHECK(events.take() == Lines{"A channelRead int"});
}

TEST_CASE_FIXTURE(ProbeFixture,
                  "an event skips every handler that does not override its callback") {
    int visits = 0;
    const TraceHook hook{"channelRead", [&visits] { ++visits; }};
    EmbeddedChannel channel{std::make_shared<ChannelHandler>(), std::make_shared<ChannelHandler>(),
                            probe("A", "channelRead")};
    channel.writeInbound(7);
    CHECK(events.take() == Lines{"A channelRead int"});
    CHECK_MESSAGE(visits == 2, "only A and the tail take channelRead");
}

TEST_CASE_FIXTURE(ProbeFixture, "what a handler throws goes to its own exceptionCaught, then on") {
    EmbeddedChannel channel{probe("A", "exceptionCaught"), probe("B", "exceptionCaught", throwBoom),
                            probe("C", "exceptionCaught")};
    CHECK_THROWS_AS(channel.writeInbound(7), Boom);
    CHECK(events.take() == Lines{"B exceptionCaught Boom", "C exceptionCaught Boom"});
    CHECK(channel.channel().isOpen());
}

TEST_CASE_FIXTURE(ProbeFixture, "what exceptionCaught throws is only logged") {
    struct Clumsy final : ChannelHandler {
        void exceptionCaught(ChannelHandlerContext& /*ctx*/,
                             const std::exception_ptr& /*cause*/) override {
            throw Boom{};
        }
    };
    const LogCapture log;
    EmbeddedChannel channel{probe("A", "", throwBoom), std::make_shared<Clumsy>()};
    channel.writeInbound(7);
    CHECK(log.lines() == Lines{"exceptionCaught in Clumsy#0 threw Boom: boom"});
}

TEST_CASE_FIXTURE(ProbeFixture, "a message of the wrong type names the handler and both types") {
    EmbeddedChannel channel;
    channel.pipeline().addLast(
        "parser", probe("", "", [](auto&, Message&& message) { message.as<ByteBuf>(); }));
    CHECK(errorFrom([&] { channel.writeInbound(std::string{"text"}); }) ==
          "MessageTypeException: handler parser expected ByteBuf but got string");
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
