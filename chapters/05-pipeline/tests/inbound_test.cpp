#include "probe.hpp"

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

TEST_CASE_FIXTURE(ProbeFixture, "each event goes to those who take it, and past all the others") {
    using Fire = std::function<void(ChannelPipeline&)>;
    const std::vector<std::pair<Event, Fire>> all{
        {Event::ChannelRegistered, &ChannelPipeline::fireChannelRegistered},
        {Event::ChannelActive, &ChannelPipeline::fireChannelActive},
        {Event::ChannelRead, [](ChannelPipeline& p) { p.fireChannelRead(7); }},
        {Event::ChannelReadComplete, &ChannelPipeline::fireChannelReadComplete},
        {Event::UserEventTriggered, [](ChannelPipeline& p) { p.fireUserEventTriggered(7); }},
        {Event::ChannelWritabilityChanged, &ChannelPipeline::fireChannelWritabilityChanged},
        {Event::ExceptionCaught,
         [](ChannelPipeline& p) { p.fireExceptionCaught(std::make_exception_ptr(Boom{})); }},
        {Event::ChannelInactive, &ChannelPipeline::fireChannelInactive},
        {Event::ChannelUnregistered, &ChannelPipeline::fireChannelUnregistered},
        {Event::Read, &ChannelPipeline::read},
        {Event::Write, [](ChannelPipeline& p) { p.write(7); }},
        {Event::Flush, &ChannelPipeline::flush},
        {Event::Bind, [](ChannelPipeline& p) { p.bind(loopback(), p.newPromise()); }},
        {Event::Connect, [](ChannelPipeline& p) { p.connect(loopback(), p.newPromise()); }},
        {Event::Close, [](ChannelPipeline& p) { p.close(); }}};
    for (const auto& [event, fire] : all) {
        const auto taking = [this](const std::string& name, EventMask mask) {
            NewHandler handler{probe(name, "*")};
            handler.mask = mask;
            return handler;
        };
        const EventMask others = kAllEvents & ~bitOf(event);
        EmbeddedChannel channel{taking("A", others), taking("B", others),
                                taking("taker", bitOf(event)), taking("C", others),
                                taking("D", others)};
        events.take();
        fire(channel.pipeline());
        Lines seen = events.take();
        const std::string name{nameOf(event)};
        std::erase_if(seen, [&name](const std::string& line) {
            return !contains(line + " ", " " + name + " ");
        });
        INFO("the event is ", name);
        REQUIRE(seen.size() == 1);
        CHECK(seen.front().starts_with("taker"));
    }
}

TEST_CASE_FIXTURE(ProbeFixture,
                  "a callback with no promise throws to its own handler, whichever it is") {
    struct Thrower final : Probe {
        using Probe::Probe;
        void channelReadComplete(ChannelHandlerContext& /*ctx*/) override { throw Boom{}; }
        void flush(ChannelHandlerContext& /*ctx*/) override { throw Boom{}; }
    };
    EmbeddedChannel channel{probe("A", "exceptionCaught"),
                            std::make_shared<Thrower>(events, "B", "exceptionCaught"),
                            lastProbe("C", "exceptionCaught")};
    channel.pipeline().fireChannelReadComplete();
    CHECK(events.take() == Lines{"B exceptionCaught Boom", "C exceptionCaught Boom"});
    channel.pipeline().flush();
    CHECK(events.take() == Lines{"B exceptionCaught Boom", "C exceptionCaught Boom"});
}

TEST_SUITE_END();

}  // namespace
}  // namespace eddy::testing
